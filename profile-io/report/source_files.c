/* A binary names a file by its path from the source root, and does not say where that root is.
   Unless the user does, we try the places where it tends to be: the working directory, those of the
   binaries and those of the files that the remarks mention, each with the directories above it. The
   last of these finds the sources of a build that runs beside them.

   Several of the places may have a "util.c", and the right one may have been edited since the
   build. So a file is taken only if the function's name is on its first line there, and a brace on
   its last.  That also keeps the text of an unrelated file out of the page. */
#include "report/source_files.h"

#include "model/source_names.h"
#include "support/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct hl_source_files {
    struct hl_names roots;              /* absolute, in the order in which they are tried */
    struct hl_names paths;              /* of the files that have been tried */
    HL_ARRAY(struct hl_input) contents; /* by path; zeros if it cannot be read */
};

static void add_with_parents(struct hl_names *roots, const char *base, struct hl_text directory)
{
    char *joined =
        hl_format("%s/%.*s", *directory.start == '/' ? "" : base, HL_TEXT_ARGUMENTS(directory));
    char *real = realpath(joined, NULL);
    for (char *end = real ? strchr(real, '\0') : NULL; end; end = memrchr(real, '/', end - real))
        hl_names_add(roots, (struct hl_text){real, end - real});
    free(real);
    free(joined);
}

static struct hl_text directory_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (struct hl_text){path, slash ? slash - path : 0};
}

static void guess_roots(struct hl_names *roots, const struct hl_report_inputs *inputs)
{
    struct hl_names builds = {0}, mentioned = {0};
    hl_names_add(&builds, hl_text_of(""));
    HL_EACH(binary, inputs->binaries)
        hl_names_add(&builds, directory_of(binary->map.binary->path));
    HL_EACH(remark, *inputs->remarks)
        if (remark->position)
            hl_names_add(&mentioned, directory_of(remark->position));
    HL_EACH(build, builds)
        add_with_parents(roots, ".", hl_text_of(*build));
    HL_EACH(build, builds)
        HL_EACH(directory, mentioned)
            add_with_parents(roots, **build ? *build : ".", hl_text_of(*directory));
    hl_names_free(&mentioned);
    hl_names_free(&builds);
}

struct hl_source_files *hl_source_files_new(const struct hl_report_inputs *inputs)
{
    struct hl_source_files *files = HL_NEW(struct hl_source_files, 1);
    HL_EACH(root, inputs->source_roots)
        hl_names_add(&files->roots, hl_text_of(*root));
    if (!files->roots.count)
        guess_roots(&files->roots, inputs);
    return files;
}

void hl_source_files_free(struct hl_source_files *files)
{
    HL_EACH(input, files->contents)
        if (input->data)
            hl_input_close(input);
    free(files->contents.items);
    hl_names_free(&files->paths);
    hl_names_free(&files->roots);
    free(files);
}

char *hl_unescape_path(const char *path)
{
    char *plain = hl_format("%s", path), *end = plain;
    for (uint64_t code; *path; path++)
        if (*path == '%' && isxdigit((unsigned char)path[1]) && isxdigit((unsigned char)path[2]) &&
            hl_text_take_hex(&(struct hl_text){path + 1, 2}, &code)) {
            *end++ = (char)code;
            path += 2;
        } else {
            *end++ = *path;
        }
    *end = '\0';
    return plain;
}

/* Empty unless it is a regular file that can be read. */
static struct hl_text contents_of(struct hl_source_files *files, const char *file)
{
    const char *path = hl_names_add(&files->paths, hl_text_of(file));
    if (hl_name_number(path) == files->contents.count) {
        struct hl_input *input = HL_PUSH(files->contents);
        struct stat status;
        struct hl_error ignored;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            !hl_input_open(input, path, &ignored))
            *input = (struct hl_input){0};
    }
    const struct hl_input *input = &files->contents.items[hl_name_number(path)];
    return (struct hl_text){input->data, input->size};
}

/* Consumes that many lines, or as many as there are, and returns them. */
static struct hl_text take_lines(struct hl_text *text, uint32_t count)
{
    struct hl_text taken = *text, line;
    for (; count && text->length; count--)
        if (!hl_text_take_until(text, "\n", &line))
            *text = (struct hl_text){text->start + text->length, 0};
    taken.length -= text->length;
    return taken;
}

static bool contains(struct hl_text text, struct hl_text part)
{
    return memmem(text.start, text.length, part.start, part.length);
}

/* A macro may have added to the name, as those that give a library's symbols a prefix do. */
static bool has_part_of(struct hl_text line, const char *name)
{
    enum { MIN_LENGTH = 4 };
    struct hl_text before;
    if (!hl_text_take_until(&line, "(", &before))
        return false;
    before = hl_text_trim(before);
    const char *end = before.start + before.length, *word = end;
    while (word > before.start && (isalnum((unsigned char)word[-1]) || word[-1] == '_'))
        word--;
    return end - word >= MIN_LENGTH &&
           contains(hl_text_of(name), (struct hl_text){word, end - word});
}

/* GCC takes a C++ function to start at its scope, which may be on a line of its own.  A lambda is
   an operator that starts at its captures, and an implicit destructor has the line of its class. */
static bool starts_with_name(struct hl_text text, const char *identity)
{
    struct hl_text rest = text, line = take_lines(&rest, 1);
    if (contains(line, hl_text_of("::")) && !contains(line, hl_text_of("(")))
        line = take_lines(&text, 2);
    char *name = hl_source_name(hl_identity_name(hl_text_of(identity)).start);
    bool is_operator = !strncmp(name, "operator", strlen("operator"));
    bool found = contains(line, hl_text_of(is_operator ? "operator" : name + (*name == '~'))) ||
                 (is_operator && contains(line, hl_text_of("["))) || has_part_of(line, name);
    free(name);
    return found;
}

static enum hl_source_state look_in(struct hl_text file, const char *identity,
                                    const struct hl_function_lines *lines, struct hl_text *text)
{
    if (!file.length || !lines->first_line)
        return HL_SOURCE_MISSING;
    take_lines(&file, lines->first_line - 1);
    struct hl_text head = take_lines(&file, lines->last_line - lines->first_line);
    struct hl_text last = take_lines(&file, 1);
    *text = (struct hl_text){head.start, head.length + last.length};
    bool ends_there = !head.length || contains(last, hl_text_of("}"));
    return ends_there && starts_with_name(*text, identity) ? HL_SOURCE_FOUND : HL_SOURCE_CHANGED;
}

enum hl_source_state hl_find_source(struct hl_source_files *files, const char *identity,
                                    const struct hl_function_lines *lines, struct hl_text *text)
{
    char *path = hl_unescape_path(lines->path);
    enum hl_source_state best = HL_SOURCE_MISSING;
    for (size_t i = 0; i < files->roots.count && best != HL_SOURCE_FOUND; i++) {
        char *file = hl_format("%s/%s", *path == '/' ? "" : files->roots.items[i], path);
        enum hl_source_state state = look_in(contents_of(files, file), identity, lines, text);
        best = state > best ? state : best;
        free(file);
    }
    free(path);
    return best;
}
