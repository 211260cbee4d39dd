/* The lines of `perf script`, taken apart.  Nothing in the text says which fields were asked for,
   so they are told by their form. */
#ifndef HOTLINE_PERF_FIELDS_H
#define HOTLINE_PERF_FIELDS_H

#include "support/text.h"

#define HL_PERF_NO_ID UINT64_MAX

/* An address, and the file that perf says holds it; that is empty without the dso field. */
struct hl_perf_place {
    uint64_t address;
    struct hl_text file;
};

/* [comm] [pid[/tid]] [[cpu]] [time:] [period] [event:] [ip [sym] [(dso)]] [brstack] */
struct hl_perf_header {
    uint64_t id; /* of the process or thread, or HL_PERF_NO_ID */
    struct hl_text event;
    bool has_ip;
    bool ip_is_padded; /* as perf pads it; so it has not been cut short */
    struct hl_perf_place ip;
    struct hl_text branches;
};

/* If a call stack follows, the line has no ip. */
struct hl_perf_header hl_perf_parse_header(struct hl_text line, bool stack_follows);

/* A line of a call stack: "ADDRESS [sym] [(dso)]". */
bool hl_perf_parse_frame(struct hl_text line, struct hl_perf_place *frame);

/* Consumes "0xFROM[(dso)]/0xTO[(dso)]/M/...", and the blanks after it. */
bool hl_perf_take_branch(struct hl_text *text, struct hl_perf_place *source,
                         struct hl_perf_place *target, bool *mispredicted);

struct hl_perf_event {
    enum { HL_PERF_OTHER, HL_PERF_MAP, HL_PERF_FORK, HL_PERF_EXEC } kind;
    uint64_t process, thread, parent;
    uint64_t start, size, offset; /* of a mapping of code; other mappings are HL_PERF_OTHER */
    struct hl_text path, build_id;
};

/* `text` is what follows "PERF_RECORD_".  False if it is malformed. */
bool hl_perf_parse_event(struct hl_text text, struct hl_perf_event *event);

#endif
