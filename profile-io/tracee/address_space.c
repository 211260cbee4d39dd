/* Keeps a process's list of code mappings up to date, at little cost.

   The sampler does not stop at system calls, so nothing tells it of an mmap.  Reading
   /proc/PID/maps at each tick would cost more than the rest of the tick.  So the list is kept, and
   checked lazily: the first time that a visit uses a region, some bytes of the process's code are
   compared with the file.  The maps are read again, at most once a visit, if they differ or if an
   address is in no known region.  That notices dlopen, and also a library that was unloaded and
   replaced by another at the same address. */
#include "tracee/address_space.h"

#include "support/addresses.h"
#include "tracee/mappings.h"
#include "tracee/proc.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BYTES_COMPARED = 128 };

/* The file is opened through /proc, because the process may have a root directory of its own, and
   its executable may have been deleted. */
static struct hl_binary *open_mapped_file(pid_t thread, const struct hl_maps_line *line)
{
    struct hl_error ignored;
    struct stat status;
    char *path = hl_format("/proc/%d/exe", thread);
    if (stat(path, &status) != 0 || status.st_ino != line->inode) {
        free(path);
        path = hl_format("/proc/%d/root%.*s", thread, HL_TEXT_ARGUMENTS(line->path));
    }
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    struct hl_binary *binary = is_regular ? hl_binary_open_alone(path, &ignored) : NULL;
    free(path);
    if (binary) {
        free(binary->path);
        binary->path = hl_copy_text(line->path.start, line->path.length);
    }
    return binary;
}

/* A file system may give a rebuilt file its old inode, so the time is part of the key. */
static const struct hl_image *image_of(struct hl_address_space *space,
                                       const struct hl_maps_line *line)
{
    struct hl_images *images = space->images;
    struct stat status = {0};
    char *path = hl_copy_text(line->path.start, line->path.length);
    stat(path, &status);
    char *key = hl_format("%" PRIu64 " %ld.%ld %s", line->inode, status.st_mtim.tv_sec,
                          status.st_mtim.tv_nsec, path);
    size_t number = hl_name_number(hl_names_add(&images->keys, hl_text_of(key)));
    free(key);
    free(path);
    if (number == images->count) {
        struct hl_image *image = *HL_PUSH(*images) = HL_NEW(struct hl_image, 1);
        *image = (struct hl_image){open_mapped_file(space->thread, line), number};
    }
    return images->items[number];
}

static struct hl_region region_of(struct hl_address_space *space, const struct hl_maps_line *line)
{
    struct hl_region region = {.start = line->start, .end = line->end};
    const struct hl_image *image = line->inode ? image_of(space, line) : NULL;
    if (!image || !image->binary)
        return region;
    HL_EACH(segment, image->binary->segments)
        if (segment->executable && segment->file_offset < line->offset + line->end - line->start &&
            line->offset < segment->file_offset + segment->size) {
            region.image = image;
            region.bias = line->start - line->offset + segment->file_offset - segment->address;
        }
    return region;
}

static void read_regions(struct hl_address_space *space)
{
    struct hl_input maps;
    space->is_fresh = true;
    space->regions.count = 0;
    if (!hl_proc_open(&maps, space->thread, "maps"))
        return;
    struct hl_maps_line line;
    for (struct hl_text text = {maps.data, maps.size}; hl_take_maps_line(&text, &line);)
        if (line.executable)
            *HL_PUSH(space->regions) = region_of(space, &line);
    hl_input_close(&maps);
}

void hl_address_space_visit(struct hl_address_space *space, pid_t thread)
{
    space->thread = thread;
    space->is_fresh = false;
    HL_EACH(region, space->regions)
        region->confirmed = false;
}

bool hl_address_space_read(struct hl_address_space *space, uint64_t address, void *copy,
                           size_t size)
{
    if (!space->memory) {
        char *path = hl_format("/proc/%d/mem", space->thread);
        space->memory = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
    }
    return pread(space->memory, copy, size, (off_t)address) == (ssize_t)size;
}

static bool holds_its_file(struct hl_address_space *space, const struct hl_region *region,
                           uint64_t address)
{
    char actual[BYTES_COMPARED];
    struct hl_text code = hl_binary_code(region->image->binary, address - region->bias);
    size_t size = MIN(code.length, sizeof actual);
    return size && hl_address_space_read(space, address, actual, size) &&
           !memcmp(actual, code.start, size);
}

static const struct hl_region *find_confirmed(struct hl_address_space *space, uint64_t address)
{
    size_t count = HL_COUNT_UP_TO(space->regions, address);
    struct hl_region *region = count ? &space->regions.items[count - 1] : NULL;
    if (!region || address >= region->end)
        return NULL;
    if (!region->confirmed)
        region->confirmed = !region->image || holds_its_file(space, region, address);
    return region->confirmed ? region : NULL;
}

struct hl_region hl_address_space_find(struct hl_address_space *space, uint64_t address)
{
    const struct hl_region *region = find_confirmed(space, address);
    if (!region && !space->is_fresh) {
        read_regions(space);
        region = find_confirmed(space, address);
    }
    return region ? *region : (struct hl_region){0};
}

void hl_address_space_free(struct hl_address_space *space)
{
    if (space->memory > 0)
        close(space->memory);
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
