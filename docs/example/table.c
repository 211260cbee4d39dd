/* Tables, printed as aligned text, CSV, JSON lines, Markdown or HTML. */
#include "logq.h"

#include <stdlib.h>
#include <string.h>

void add_cell(struct table *table, struct value value)
{
    if ((table->cell_count & (table->cell_count - 1)) == 0)
        table->cells = resize(table->cells, 2 * table->cell_count + 1, sizeof value);
    table->cells[table->cell_count++] = copy_value(value, &table->arena);
}

void add_heading(struct table *table, const char *name)
{
    add_cell(table, make_string(name, strlen(name)));
    table->columns++;
}

void add_headings(struct table *table, const char *const *names)
{
    for (; *names; names++)
        add_heading(table, *names);
}

static int descending(const void *a, const void *b, void *column)
{
    size_t index = *(size_t *)column;
    return compare_values(((const struct value *)b)[index], ((const struct value *)a)[index]);
}

/* Sorts by a column, largest first, unless `heading` is NULL; and keeps `limit` rows. */
void sort_rows(struct table *table, const char *heading, size_t limit)
{
    size_t rows = table->cell_count / table->columns - 1, column = 0;
    if (heading) {
        while (compare_values(table->cells[column], make_string(heading, strlen(heading))) != 0)
            if (++column == table->columns)
                fatal("no column is called %s", heading);
        qsort_r(table->cells + table->columns, rows, table->columns * sizeof *table->cells,
                descending, &column);
    }
    if (rows > limit)
        table->cell_count = (limit + 1) * table->columns;
}

static void print_json_string(FILE *out, struct value string)
{
    fputc('"', out);
    for (size_t i = 0; i < string.length; i++) {
        unsigned char c = (unsigned char)string.text[i];
        if (c == '"' || c == '\\')
            fprintf(out, "\\%c", c);
        else if (c < ' ')
            fprintf(out, "\\u%04x", c);
        else
            fputc(c, out);
    }
    fputc('"', out);
}

static void print_json(FILE *out, struct value value)
{
    if (value.type == STRING) {
        print_json_string(out, value);
    } else if (value.type == NUMBER) {
        fprintf(out, "%.12g", value.number);
    } else if (value.type == ARRAY || value.type == OBJECT) {
        fputc(value.type == ARRAY ? '[' : '{', out);
        for (const struct member *member = value.members; member; member = member->next) {
            if (value.type == OBJECT) {
                print_json(out, member->key);
                fputc(':', out);
            }
            print_json(out, member->value);
            if (member->next)
                fputc(',', out);
        }
        fputc(value.type == ARRAY ? ']' : '}', out);
    } else {
        fputs(value.type == NOTHING ? "null" : is_true(value) ? "true" : "false", out);
    }
}

/* Strings appear without quotes.  The caller frees the result. */
static char *cell_text(struct value value)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        fatal("out of memory");
    if (value.type == STRING)
        fwrite(value.text, 1, value.length, out);
    else
        print_json(out, value);
    fclose(out);
    return text;
}

static void print_aligned(const struct table *table)
{
    char **texts = resize(NULL, table->cell_count, sizeof *texts);
    int *widths = resize(NULL, table->columns, sizeof *widths);
    for (size_t i = 0; i < table->cell_count; i++) {
        texts[i] = cell_text(table->cells[i]);
        int width = (int)strlen(texts[i]), *widest = &widths[i % table->columns];
        if (i < table->columns || width > *widest)
            *widest = width;
    }
    for (size_t i = 0; i < table->cell_count; i++) {
        int width = widths[i % table->columns];
        bool last = (i + 1) % table->columns == 0;
        printf("%*s%s",
               table->cells[i].type == NUMBER ? width
               : last                         ? 0
                                              : -width,
               texts[i], last ? "\n" : "  ");
        free(texts[i]);
    }
    free(widths);
    free(texts);
}

static void print_csv(const struct table *table)
{
    for (size_t i = 0; i < table->cell_count; i++) {
        char *text = cell_text(table->cells[i]);
        const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
        fputs(quote, stdout);
        for (const char *c = text; *c; c++) {
            if (*c == '"')
                putchar('"');
            putchar(*c);
        }
        printf("%s%c", quote, (i + 1) % table->columns ? ',' : '\n');
        free(text);
    }
}

static void print_json_lines(const struct table *table)
{
    for (size_t i = table->columns; i < table->cell_count; i++) {
        putchar(i % table->columns ? ',' : '{');
        print_json(stdout, table->cells[i % table->columns]);
        putchar(':');
        print_json(stdout, table->cells[i]);
        if ((i + 1) % table->columns == 0)
            puts("}");
    }
}

static void print_markdown(const struct table *table)
{
    for (size_t i = 0; i < table->cell_count; i++) {
        char *text = cell_text(table->cells[i]);
        fputs("| ", stdout);
        for (const char *c = text; *c; c++)
            printf("%s%c", strchr("|*_`\\<[", *c) ? "\\" : "", *c == '\n' ? ' ' : *c);
        fputs((i + 1) % table->columns ? " " : " |\n", stdout);
        free(text);
        for (size_t column = 1; i + 1 == table->columns && column <= table->columns; column++)
            fputs(column < table->columns ? "|---" : "|---|\n", stdout);
    }
}

static void print_html(const struct table *table)
{
    puts("<table>");
    for (size_t i = 0; i < table->cell_count; i++) {
        char *text = cell_text(table->cells[i]);
        printf("%s<%s%s>", i % table->columns ? "" : "<tr>", i < table->columns ? "th" : "td",
               table->cells[i].type == NUMBER ? " align=right" : "");
        for (const char *c = text; *c; c++)
            if (strchr("<>&\"", *c))
                printf("&#%d;", *c);
            else
                putchar(*c);
        if ((i + 1) % table->columns == 0)
            putchar('\n');
        free(text);
    }
    puts("</table>");
}

void print_table(const struct table *table, const char *format)
{
    if (strcmp(format, "text") == 0)
        print_aligned(table);
    else if (strcmp(format, "csv") == 0)
        print_csv(table);
    else if (strcmp(format, "json") == 0)
        print_json_lines(table);
    else if (strcmp(format, "markdown") == 0)
        print_markdown(table);
    else if (strcmp(format, "html") == 0)
        print_html(table);
    else
        fatal("no output format is called %s", format);
}
