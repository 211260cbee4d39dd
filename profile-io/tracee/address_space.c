/* Keeps a process's list of code mappings up to date, at little cost.

   The agent announces the code that the dynamic loader maps, but not what is unmapped, nor what a
   program maps by a system call of its own.  Reading /proc/PID/maps at each tick would cost more
   than the rest of the tick.  So the list is kept, and checked lazily: some bytes of the process's
   code are compared with the file.  The maps are read again, at most once a visit, if they differ
   or if an address is in no known region.

   Even that check costs a tenth of a tick.  So a region that has passed it is trusted for some
   visits, until the list has once proved wrong, or its processes may have gone different ways. */
#include "tracee/address_space.h"

#include "support/addresses.h"
#include "tracee/mappings.h"
#include "tracee/proc.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* A few bytes may be a hook's, or a debugger's breakpoint. */
enum { BYTES_COMPARED = 128, BYTES_CHANGED = 10 };

enum { VISITS_ON_TRUST = 32 };

/* Returns the image that has the key, which it frees.  A new one has no binary yet. */
static struct hl_image *image_for(struct hl_images *images, char *key, bool *is_new)
{
    size_t number = hl_name_number(hl_names_add(&images->keys, hl_text_of(key)));
    free(key);
    *is_new = number == images->count;
    if (*is_new) {
        *HL_PUSH(*images) = HL_NEW(struct hl_image, 1);
        images->items[number]->number = number;
    }
    return images->items[number];
}

/* `route` opens the file, and `name` is what the process calls it. */
static struct hl_binary *open_as(const char *route, struct hl_text name)
{
    struct hl_error ignored;
    struct hl_binary *binary = hl_binary_open_alone(route, &ignored);
    if (binary) {
        free(binary->path);
        binary->path = hl_copy_text(name.start, name.length);
    }
    return binary;
}

/* A file system may give a rebuilt file its old inode, so the time is part of the key. */
static const struct hl_image *image_at(struct hl_images *images, const char *route,
                                       struct hl_text name)
{
    struct stat status;
    if (stat(route, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    bool is_new;
    struct hl_image *image =
        image_for(images,
                  hl_format("%ju %ju %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                            (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec),
                  &is_new);
    if (is_new)
        image->binary = open_as(route, name);
    return image;
}

/* A library that has been replaced, as by an upgrade, is put together from the process's memory.
   That gives its code, unwind tables and build id, but no section headers. */
static const struct hl_image *image_in_memory(struct hl_address_space *space, struct hl_text maps,
                                              const struct hl_maps_line *code)
{
    bool is_new;
    struct hl_image *image = image_for(
        space->images, hl_format("%" PRIu64 " %.*s", code->inode, HL_TEXT_ARGUMENTS(code->path)),
        &is_new);
    int file = is_new ? memfd_create("image", MFD_CLOEXEC) : -1;
    if (file < 0)
        return image;
    for (struct hl_maps_line line; hl_take_maps_line(&maps, &line);) {
        if (line.inode != code->inode || line.writable || line.shared)
            continue;
        char *bytes = HL_NEW(char, line.end - line.start);
        ssize_t size = pread(space->memory, bytes, line.end - line.start, (off_t)line.start);
        if (!line.offset) {
            Elf64_Ehdr *header = (Elf64_Ehdr *)bytes;
            header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
        }
        hl_write_memory(file, line.offset, bytes, MAX(size, 0));
        free(bytes);
    }
    char *route = hl_format("/proc/self/fd/%d", file);
    image->binary = open_as(route, code->path);
    free(route);
    close(file);
    return image;
}

/* The process may have a root directory of its own, or have changed it since it mapped the file,
   and the file may have been deleted.  So there are several routes.  On some file systems no inode
   is the one in the maps, and then the path has to do. */
static const struct hl_image *image_of(struct hl_address_space *space, struct hl_text maps,
                                       const struct hl_maps_line *line)
{
    char *routes[] = {
        hl_format("/proc/%d/root%.*s", space->thread, HL_TEXT_ARGUMENTS(line->path)),
        hl_copy_text(line->path.start, line->path.length),
        hl_format("/proc/%d/exe", space->thread),
        hl_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, space->thread, line->start, line->end),
    };
    size_t chosen = 0;
    for (struct stat status; chosen < HL_LENGTH(routes); chosen++)
        if (stat(routes[chosen], &status) == 0 && status.st_ino == line->inode)
            break;
    const struct hl_image *image =
        chosen == HL_LENGTH(routes) && line->is_deleted
            ? image_in_memory(space, maps, line)
            : image_at(space->images, routes[chosen % HL_LENGTH(routes)], line->path);
    for (size_t i = 0; i < HL_LENGTH(routes); i++)
        free(routes[i]);
    return image;
}

static struct hl_region region_of(const struct hl_image *image, uint64_t start, uint64_t end,
                                  uint64_t offset)
{
    struct hl_region region = {.start = start, .end = end};
    if (!image || !image->binary)
        return region;
    HL_EACH(segment, image->binary->segments)
        if (segment->executable && segment->file_offset < offset + end - start &&
            offset < segment->file_offset + segment->size) {
            region.image = image;
            region.bias = start - offset + segment->file_offset - segment->address;
        }
    return region;
}

static bool is_device(const struct hl_maps_line *line)
{
    struct hl_text path = line->path;
    if (hl_text_take_prefix(&path, "/dev/"))
        return !hl_text_take_prefix(&path, "shm/") && !hl_text_take_prefix(&path, "hugepages/") &&
               !hl_text_is(path, "zero");
    return hl_text_take_prefix(&path, "/sys/") || hl_text_take_prefix(&path, "anon_inode:[vfio");
}

/* A process that has hidden its maps keeps the regions that it had. */
void hl_address_space_refresh(struct hl_address_space *space)
{
    struct hl_input maps;
    space->is_fresh = true;
    space->thread = hl_live_thread_of(space->thread);
    if (!hl_proc_open(&maps, space->thread, "maps"))
        return;
    if (maps.size)
        space->regions.count = space->devices.count = 0;
    struct hl_maps_line line;
    for (struct hl_text text = {maps.data, maps.size}; hl_take_maps_line(&text, &line);)
        if (is_device(&line))
            *HL_PUSH(space->devices) = (struct hl_region){.start = line.start, .end = line.end};
        else if (line.executable)
            *HL_PUSH(space->regions) = region_of(
                line.inode ? image_of(space, (struct hl_text){maps.data, maps.size}, &line) : NULL,
                line.start, line.end, line.offset);
    hl_input_close(&maps);
}

void hl_address_space_add(struct hl_address_space *space, uint64_t start, uint64_t end,
                          int descriptor, uint64_t offset)
{
    space->thread = hl_live_thread_of(space->thread);
    char name[PATH_MAX], *route = hl_format("/proc/%d/fd/%d", space->thread, descriptor);
    ssize_t length = readlink(route, name, sizeof name);
    const struct hl_image *image =
        length > 0 ? image_at(space->images, route, (struct hl_text){name, length}) : NULL;
    free(route);

    size_t kept = 0;
    HL_EACH(region, space->regions)
        if (region->end <= start || region->start >= end)
            space->regions.items[kept++] = *region;
    space->regions.count = kept;
    *HL_PUSH(space->regions) = region_of(image, start, end, offset);
    HL_SORT(space->regions, hl_compare_addresses);
}

void hl_address_space_visit(struct hl_address_space *space, pid_t thread, int memory)
{
    space->thread = thread;
    space->memory = memory;
    space->is_fresh = false;
    if (space->is_doubted || ++space->visits % VISITS_ON_TRUST == 0)
        HL_EACH(region, space->regions)
            region->confirmed = false;
}

bool hl_address_space_read(struct hl_address_space *space, uint64_t address, void *copy,
                           size_t size)
{
    size_t below = HL_COUNT_BELOW(space->devices, address + size);
    return (!below || space->devices.items[below - 1].end <= address) &&
           hl_read_memory(space->memory, address, copy, size);
}

static bool holds_its_file(struct hl_address_space *space, const struct hl_region *region,
                           uint64_t address)
{
    char actual[BYTES_COMPARED];
    struct hl_text code = hl_binary_code(region->image->binary, address - region->bias);
    size_t size = MIN(code.length, sizeof actual), changed = 0;
    if (!size || !hl_address_space_read(space, address, actual, size))
        return false;
    for (size_t i = 0; i < size; i++)
        changed += actual[i] != code.start[i];
    return changed <= size * BYTES_CHANGED / BYTES_COMPARED;
}

static const struct hl_region *find_confirmed(struct hl_address_space *space, uint64_t address)
{
    size_t count = HL_COUNT_UP_TO(space->regions, address);
    struct hl_region *region = count ? &space->regions.items[count - 1] : NULL;
    if (!region || address >= region->end)
        return NULL;
    if (!region->confirmed)
        region->confirmed = !region->image || holds_its_file(space, region, address);
    space->is_doubted |= !region->confirmed;
    return region->confirmed ? region : NULL;
}

struct hl_region hl_address_space_find(struct hl_address_space *space, uint64_t address)
{
    const struct hl_region *region = find_confirmed(space, address);
    if (!region && !space->is_fresh) {
        hl_address_space_refresh(space);
        region = find_confirmed(space, address);
    }
    return region ? *region : (struct hl_region){0};
}

void hl_address_space_free(struct hl_address_space *space)
{
    free(space->devices.items);
    free(space->regions.items);
}

void hl_images_free(struct hl_images *images)
{
    HL_EACH(image, *images) {
        hl_binary_close((*image)->binary);
        free(*image);
    }
    free(images->items);
    hl_names_free(&images->keys);
}
