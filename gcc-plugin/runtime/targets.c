/* SPDX-License-Identifier: MIT-0

   Counts the targets of indirect calls, in an open-addressing table that all threads and processes
   of the module share.  Nobody ever waits: whoever finds a claimed slot without a count fills it
   in, with the same values, so a process that dies half way harms no other. */
#include "internal.h"

enum { MAX_PROBES = 128 };

static struct hotline_target_slot *claim_slot(struct hotline_counts_header *counts, uint64_t key)
{
    struct hotline_target_slot *slots = (void *)((uint64_t *)(counts + 1) + counts->counter_count);
    for (uint64_t probe = 0, index = key >> 1; probe < MAX_PROBES; index += ++probe) {
        struct hotline_target_slot *slot = &slots[index & (counts->slot_count - 1)];
        uint64_t found = LOAD(slot->key);
        if (!found)
            found = EXCHANGE_IF(slot->key, 0, key);
        if (!found || found == key)
            return slot;
    }
    return NULL;
}

ONE_COPY void __hotline_count_target(struct hotline_counts_header *counts, uint64_t call,
                                     uintptr_t target, uint64_t times)
{
    struct hotline_object space;
    const struct hotline_object *object = __hotline_object_at(target, &space);
    uint64_t id = object ? object->id : 0, address = object ? target - object->bias : 0;
    struct hotline_target_slot *slot = claim_slot(counts, mix(mix(id, call), address) | 1);
    if (!slot) {
        ADD(counts->lost_targets, times);
        return;
    }
    bool fresh = !LOAD(slot->count);
    if (fresh) {
        STORE(slot->call, call);
        STORE(slot->object, id);
        STORE(slot->address, address);
    }
    __atomic_fetch_add(&slot->count, times, __ATOMIC_RELEASE);
    if (fresh && object && id != counts->object)
        __hotline_publish_object(object);
}
