/* The subcommands that read a log and fill a table. */
#include "logq.h"

#include <math.h>
#include <string.h>

bool next_match(struct request *request, struct value *record)
{
    while (read_record(&request->log, record))
        if (!request->where || is_true(evaluate(request->where, *record, &request->log.arena)))
            return true;
    return false;
}

struct value argument(struct request *request, size_t index, struct value record)
{
    return evaluate(request->queries[index], record, &request->log.arena);
}

void select_columns(struct request *request, struct table *table)
{
    for (size_t i = 0; i < request->argument_count; i++)
        add_heading(table, request->arguments[i]);
    for (struct value record; next_match(request, &record);)
        for (size_t i = 0; i < request->argument_count; i++)
            add_cell(table, argument(request, i, record));
}

void group_records(struct request *request, struct table *table)
{
    struct buckets groups = {0};
    for (struct value record; next_match(request, &record);) {
        struct value number = argument(request, 1, record);
        if (number.type == NUMBER)
            add_to_bucket(&groups, argument(request, 0, record), number.number);
    }
    sort_buckets(&groups, true);
    add_headings(table,
                 (const char *[]){request->arguments[0], "count", "median", "p99", "max", NULL});
    for (size_t i = 0; i < groups.count; i++) {
        struct bucket *group = &groups.items[i];
        add_cell(table, group->key);
        add_cell(table, make_number((double)group->count));
        add_cell(table, make_number(percentile(group, 50)));
        add_cell(table, make_number(percentile(group, 99)));
        add_cell(table, make_number(percentile(group, 100)));
    }
}

/* One bar for each power of two. */
void draw_histogram(struct request *request, struct table *table)
{
    static const char bar[] = "##################################################";
    struct buckets bins = {0};
    size_t total = 0;
    for (struct value record; next_match(request, &record);) {
        struct value number = argument(request, 0, record);
        if (number.type != NUMBER)
            continue;
        double start = number.number > 0 ? ldexp(1, ilogb(number.number)) : 0;
        add_to_bucket(&bins, make_number(start), number.number);
        total++;
    }
    sort_buckets(&bins, false);
    add_headings(table, (const char *[]){"from", "count", "share", NULL});
    for (size_t i = 0; total && i < bins.count; i++) {
        add_cell(table, bins.items[i].key);
        add_cell(table, make_number((double)bins.items[i].count));
        add_cell(table, make_string(bar, bins.items[i].count * strlen(bar) / total));
    }
}

static void note_fields(struct buckets *fields, struct value object, struct value prefix,
                        struct arena *arena)
{
    for (const struct member *member = object.members; member; member = member->next) {
        size_t length = prefix.length + member->key.length;
        char *path = arena_take(arena, length + 1);
        memcpy(mempcpy(path, prefix.text, prefix.length), member->key.text, member->key.length);
        path[length] = '.';
        if (member->value.type == OBJECT)
            note_fields(fields, member->value, make_string(path, length + 1), arena);
        else
            add_to_bucket(fields, make_string(path, length), member->value.type);
    }
}

void describe_schema(struct request *request, struct table *table)
{
    struct buckets fields = {0};
    for (struct value record; next_match(request, &record);)
        if (record.type == OBJECT)
            note_fields(&fields, record, make_string("", 0), &request->log.arena);
    add_headings(table, (const char *[]){"field", "count", "type", NULL});
    for (size_t i = 0; i < fields.count; i++) {
        struct bucket *field = &fields.items[i];
        double lowest = percentile(field, 0);
        const char *type = lowest == percentile(field, 100) ? type_names[(int)lowest] : "mixed";
        add_cell(table, field->key);
        add_cell(table, make_number((double)field->count));
        add_cell(table, make_string(type, strlen(type)));
    }
}

void explain_arguments(struct request *request, struct table *table)
{
    add_headings(table, (const char *[]){"step", "operation", "operands", NULL});
    explain_query(request->queries[0], table);
}

/* Counts records by two keys: one for the rows, one for the columns. */
void cross_tabulate(struct request *request, struct table *table)
{
    struct buckets rows = {0}, columns = {0};
    for (struct value record; next_match(request, &record);) {
        size_t column = add_to_bucket(&columns, argument(request, 1, record), 0);
        add_to_bucket(&rows, argument(request, 0, record), (double)column);
    }
    add_heading(table, request->arguments[0]);
    for (size_t i = 0; i < columns.count; i++, table->columns++)
        add_cell(table, columns.items[i].key);
    sort_buckets(&rows, false);
    for (size_t i = 0; i < rows.count; i++) {
        add_cell(table, rows.items[i].key);
        size_t first = table->cell_count;
        for (size_t column = 0; column < columns.count; column++)
            add_cell(table, make_number(0));
        for (size_t j = 0; j < rows.items[i].count; j++)
            table->cells[first + (size_t)rows.items[i].numbers[j]].number++;
    }
}
