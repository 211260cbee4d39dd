/* Converts each Markdown file on its own, as a site generator does.  A document's memory comes from
   an arena, for otherwise half of the time would be malloc's. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmark.h"

enum { WIDTH = 72 };

/* Each block follows a word that holds its size. */
static size_t arena[1 << 25], used;

static size_t *allocate(size_t size)
{
    size_t *block = &arena[used + 1];
    used += size / sizeof *arena + 2;
    if (used >= sizeof arena / sizeof *arena)
        abort();
    block[-1] = size;
    return block;
}

static void *arena_calloc(size_t count, size_t size)
{
    return allocate(count * size);
}

static void *arena_realloc(void *old, size_t size)
{
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    if (size <= old_size)
        return old;
    return old ? memcpy(allocate(size), old, old_size) : allocate(size);
}

static void arena_free(void *block)
{
    (void)block;
}

static void empty_arena(void)
{
    memset(arena, 0, used * sizeof *arena);
    used = 0;
}

static cmark_node *parse(FILE *file, int options)
{
    static cmark_mem memory = {arena_calloc, arena_realloc, arena_free};
    cmark_parser *parser = cmark_parser_new_with_mem(options, &memory);
    char text[1 << 16];
    for (size_t size; (size = fread(text, 1, sizeof text, file));)
        cmark_parser_feed(parser, text, size);
    return cmark_parser_finish(parser);
}

static char *render(cmark_node *document, const char *format, int options)
{
    if (strcmp(format, "commonmark") == 0)
        return cmark_render_commonmark(document, options, WIDTH);
    if (strcmp(format, "latex") == 0)
        return cmark_render_latex(document, options, WIDTH);
    if (strcmp(format, "man") == 0)
        return cmark_render_man(document, options, WIDTH);
    return cmark_render_html(document, options);
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        fputs("usage: cmark html|commonmark|latex|man OPTION,... ROUNDS FILE...\n", stderr);
        return 2;
    }
    int options = (strstr(argv[2], "smart") ? CMARK_OPT_SMART : 0) |
                  (strstr(argv[2], "unsafe") ? CMARK_OPT_UNSAFE : 0) |
                  (strstr(argv[2], "validate") ? CMARK_OPT_VALIDATE_UTF8 : 0);
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    for (int rounds = atoi(argv[3]); rounds > 0; rounds--) {
        for (int i = 4; i < argc; i++) {
            FILE *file = fopen(argv[i], "r");
            if (!file) {
                perror(argv[i]);
                return 1;
            }
            fputs(render(parse(file, options), argv[1], options), stdout);
            fclose(file);
            empty_arena();
        }
    }
    return 0;
}
