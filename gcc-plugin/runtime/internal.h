/* SPDX-License-Identifier: MIT-0

   What the runtime's files share.  The runtime lives in other people's programs, so it uses no
   heap, no stdio and no lock, keeps no file descriptor, and has only reserved, hidden symbols.
   Whatever can run after start-up is async-signal-safe. */
#ifndef HOTLINE_RUNTIME_INTERNAL_H
#define HOTLINE_RUNTIME_INTERNAL_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "abi.h"
#include "files.h"

#include <stdbool.h>
#include <stddef.h>

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_RELAXED)

/* Writes `value` if `place` holds `expected`.  Yields what it held. */
#define EXCHANGE_IF(place, expected, value) __sync_val_compare_and_swap(&(place), expected, value)

#define THIS_FILE_TAG ((struct hotline_file_tag){HOTLINE_FILE_MAGIC, HOTLINE_FILE_VERSION})

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 29;
}

static inline uint64_t mix_bytes(uint64_t hash, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        __builtin_memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    while (size)
        word = word << 8 | bytes[--size];
    return mix(hash, word);
}

#pragma GCC visibility push(hidden)

/* directory.c.  Functions that fail leave the reason in errno. */

bool __hotline_use_directory(const char *path);

/* Opens the file `name` for reading and writing; -1 on failure.  If it does not exist yet, `fill`
   writes it first, and no other process sees it until it is whole. */
int __hotline_open_shared(uint64_t name, const char *suffix,
                          bool (*fill)(int file, const void *data), const void *data);

/* Maps the file `name`, which is made of `size` zeros if it is new; NULL on failure. */
void *__hotline_map_zeros(uint64_t name, const char *suffix, size_t size);

bool __hotline_write(int file, const void *data, size_t size);

/* objects.c */

struct hotline_object {
    uint64_t id; /* the same in every process, wherever the file is loaded */
    uintptr_t start, end, bias;
    const unsigned char *build_id;
    size_t build_id_size;
};

/* Must come first.  Returns the object that holds this copy of the runtime. */
const struct hotline_object *__hotline_find_own_object(void);

/* The object that holds `address`, or NULL.  The result may be `*space`. */
const struct hotline_object *__hotline_object_at(uintptr_t address, struct hotline_object *space);

/* Makes sure that the run directory says which file the object is. */
void __hotline_publish_object(const struct hotline_object *object);

/* targets.c */

void __hotline_count_target(struct hotline_counts_header *counts, uint64_t call, uintptr_t target,
                            uint64_t times);

/* order.c */

bool __hotline_start_order(struct hotline_counts_header *counts, size_t function_count);
void __hotline_stamp_function(size_t function);

#pragma GCC visibility pop

#endif
