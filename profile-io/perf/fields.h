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
    struct hl_text symbol; /* of a frame: "name" or "name+0x1f"; empty without the sym field */
    bool inlined;          /* a frame that perf marks so, in place of naming its file */
};

struct hl_perf_header {
    uint64_t id; /* of the process or thread, or HL_PERF_NO_ID */
    struct hl_text event;
    bool has_time, has_ip;
    bool ip_is_padded;    /* as perf pads it; so it has not been cut short */
    bool ip_stands_apart; /* a blank precedes the padding, so it is no other padded field */
    struct hl_perf_place ip;
    struct hl_text branches;
};

/* The first line of a sample.  If a call stack follows, it has neither ip nor branches. */
struct hl_perf_header hl_perf_parse_header(struct hl_text line, bool stack_follows);

/* A line of a call stack: "<TAB>ADDRESS [sym] [(dso)]". */
bool hl_perf_is_padded_frame(struct hl_text line);
bool hl_perf_parse_frame(struct hl_text line, struct hl_perf_place *frame);

/* The line that the srcline field adds after an ip or a frame. */
bool hl_perf_is_source_line(struct hl_text line);
bool hl_perf_says_inlined(struct hl_text line);

/* The branches on a line that continues a sample, and what follows them; empty if it has none. */
struct hl_text hl_perf_find_branches(struct hl_text line);

/* If the line is one of --show-mmap-events and its kin, cuts it at "PERF_RECORD_". */
bool hl_perf_split_event(struct hl_text line, struct hl_text *fields, struct hl_text *event);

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
