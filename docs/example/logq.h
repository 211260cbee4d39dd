/* logq asks questions of logs in JSON lines, logfmt, CSV or a web server's format.  It is the
   program that `make demo` optimises: an ordinary mix of parsing, tree walking, hashing and error
   handling. */
#ifndef LOGQ_H
#define LOGQ_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* memory.c */

struct arena {
    struct block *blocks;
    char *next, *end;
};

_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *resize(void *memory, size_t count, size_t size);
void *arena_take(struct arena *arena, size_t size);
void arena_reset(struct arena *arena);

/* value.c */

enum type { NOTHING, BOOLEAN, NUMBER, STRING, ARRAY, OBJECT, TYPE_COUNT };

struct value {
    enum type type;
    size_t length; /* of a string, array or object */
    union {
        double number; /* also a boolean */
        const char *text;
        struct member *members;
    };
};

struct member {
    struct value key, value;
    struct member *next;
};

extern const char *const type_names[TYPE_COUNT];

struct value make_boolean(bool truth);
struct value make_number(double number);
struct value make_string(const char *text, size_t length);
struct value copy_value(struct value value, struct arena *arena);
struct value member_of(struct value object, struct value key);
bool is_true(struct value value);
int compare_values(struct value a, struct value b);
uint64_t hash_value(struct value value);

/* input.c and json.c: the values point into the line and into the arena. */

struct log {
    FILE *stream;
    struct value (*parse)(struct log *log);
    char *line;
    size_t room, line_number;
    struct value header; /* of CSV */
    struct arena arena, header_arena;
};

void choose_input_format(struct log *log, const char *format);
bool read_record(struct log *log, struct value *record);
struct value parse_json(struct log *log);

/* dates.c */

struct value parse_date(struct value text);
struct value parse_duration(struct value text);
struct value format_duration(double seconds, struct arena *arena);

/* query.c, evaluate.c and functions.c */

enum operation {
    CONSTANT,
    FIELD,
    CALL,
    NOT,
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    MATCHES,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
};

typedef struct value function(struct value argument, struct arena *arena);

struct query {
    enum operation operation;
    struct value constant; /* or a field's name */
    function *function;
    struct query *left, *right;
};

struct query *parse_query(const char *text, struct arena *arena);
struct value evaluate(const struct query *query, struct value record, struct arena *arena);
function *find_function(struct value name);
const char *spelling_of(enum operation operation);

/* table.c */

struct table {
    size_t columns, cell_count; /* the first row is the heading */
    struct value *cells;
    struct arena arena;
};

void add_cell(struct table *table, struct value value);
void add_heading(struct table *table, const char *name);
void add_headings(struct table *table, const char *const *names); /* up to a NULL */
void sort_rows(struct table *table, const char *heading, size_t limit);
void print_table(const struct table *table, const char *format);

/* buckets.c: numbers, gathered under keys in order of arrival. */

struct bucket {
    struct value key;
    double *numbers;
    size_t count;
};

struct buckets {
    struct bucket *items;
    size_t count, slot_count, *slots;
    struct arena arena;
};

size_t add_to_bucket(struct buckets *buckets, struct value key, double number); /* its index */
void sort_buckets(struct buckets *buckets, bool by_count);
double percentile(struct bucket *bucket, double percent);

/* reports.c, statistics.c, clusters.c, explain.c and generate.c */

struct request {
    struct log log;
    struct query *where, **queries;
    char **arguments;
    size_t argument_count;
};

bool next_match(struct request *request, struct value *record);
struct value argument(struct request *request, size_t index, struct value record);

void select_columns(struct request *request, struct table *table);
void group_records(struct request *request, struct table *table);
void draw_histogram(struct request *request, struct table *table);
void describe_schema(struct request *request, struct table *table);
void explain_arguments(struct request *request, struct table *table);
void explain_query(struct query *query, struct table *table);
void summarise_numbers(struct request *request, struct table *table);
void correlate_numbers(struct request *request, struct table *table);
void find_sessions(struct request *request, struct table *table);
void find_spikes(struct request *request, struct table *table);
void cross_tabulate(struct request *request, struct table *table);
void cluster_messages(struct request *request, struct table *table);
void generate_log(unsigned long count, uint64_t seed);

#endif
