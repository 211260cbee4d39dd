/* libhotline: read, walk, merge and write sample profiles (LLVM's text and binary formats, and
   GCC's .afdo).  Link with `pkg-config --libs hotline`.

   Later versions only add to this header.  If memory runs out, the library says so and aborts;
   otherwise it never prints.  A profile may be read by many threads at once, while none changes
   it. */
#ifndef HOTLINE_H
#define HOTLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hotline_profile hotline_profile;

/* One function in one calling context.  Records and names belong to their profile, and are valid
   until it is changed or freed. */
typedef struct hotline_record hotline_record;

/* A function that can fail returns false or NULL, and puts one line here. */
typedef struct {
    char message[1024];
} hotline_error;

/* A probe number, or a line counted from the function's first. */
typedef struct {
    uint32_t offset, discriminator;
} hotline_location;

typedef struct {
    hotline_location location;
    uint64_t count;
    size_t targets; /* how many functions were called from there */
} hotline_count;

typedef struct {
    const char *name;
    uint64_t count;
} hotline_target;

enum {
    HOTLINE_PROBES = 1,    /* locations are probes, not lines */
    HOTLINE_CONTEXTS = 2,  /* has calling contexts */
    HOTLINE_EXACT = 4,     /* counted, not sampled */
    HOTLINE_MD5 = 8,       /* names are hashes, in decimal */
    HOTLINE_SATURATED = 16 /* some sum stopped at UINT64_MAX */
};

/* The format is recognised from the content; "-" is standard input.  The caller frees the result.
 */
hotline_profile *hotline_load(const char *path, hotline_error *error);

/* `format` is "text", "extbinary" or "afdo" (for the gcc on PATH).  A failure leaves the old file.
 */
bool hotline_save(const hotline_profile *profile, const char *path, const char *format,
                  hotline_error *error);

/* Adds `weight` times another profile.  This fails for two versions of a function, which `hotline
   merge` can match.  After a failure, `into` is fit only to be freed. */
bool hotline_merge(hotline_profile *into, const hotline_profile *from, uint64_t weight,
                   hotline_error *error);

/* A new profile with one record per function, which the caller frees. */
hotline_profile *hotline_flatten(const hotline_profile *profile, hotline_error *error);

void hotline_free(hotline_profile *profile); /* NULL is fine */

unsigned hotline_properties(const hotline_profile *profile); /* HOTLINE_ bits */

/* Every record, inlinees too, callers before their callees.  Each gives NULL at the end. */
const hotline_record *hotline_first(const hotline_profile *profile);
const hotline_record *hotline_next(const hotline_profile *profile, const hotline_record *record);

/* The linkage name; "path;name" for a static function. */
const char *hotline_name(const hotline_record *record);
uint64_t hotline_total(const hotline_record *record); /* includes its inlinees' */
uint64_t hotline_entries(const hotline_record *record);
uint64_t hotline_checksum(const hotline_record *record); /* 0 without probes */
bool hotline_is_inlinee(const hotline_record *record);

/* The next frame out, and in *site the place of its call; NULL for the outermost.  A frame that
   only leads to others has no counts, and the walk leaves it out. */
const hotline_record *hotline_caller(const hotline_record *record, hotline_location *site);

/* Counts are in order of location, and targets in no order.  False if there is no such item. */
bool hotline_get_count(const hotline_record *record, size_t index, hotline_count *count);
bool hotline_get_target(const hotline_record *record, size_t count_index, size_t index,
                        hotline_target *target);

#ifdef __cplusplus
}
#endif

#endif
