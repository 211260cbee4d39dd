/* A binary names a file by its path from the source root, and does not say where that root is.
   Unless the user does, there are two clues.  A remark names the file of a function as the compiler
   was given it, so taking away the binary's path for that function leaves the root.  This finds the
   sources of a build that runs beside them.  And the root tends to be in the project that holds the
   working directory or a binary.  The first file that exists is taken to be the one: if it has
   changed, another of that name would only be some other program's.

   The file may have been edited since the build.  The plugin cannot hash it, since a remote builder
   does not have it.  So the binary lists where the compiler saw tokens start and end, and each of
   those places must still be the edge of a token.  Lines that have moved are unlikely to pass, as a
   line has several.  A build from preprocessed text has no such list, and goes by the files' times.
 */
#include "report/source_files.h"

#include "model/source_names.h"
#include "support/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct source_file {
    struct hl_input input; /* zeros if it cannot or may not be read */
    struct timespec modified;
};

struct hl_source_files {
    bool is_confined;                      /* to the roots */
    struct hl_names roots;                 /* absolute, in the order in which they are tried */
    struct hl_names remarked;              /* the binaries' paths whose root a remark shows */
    HL_ARRAY(const char *) remarked_roots; /* parallel to them */
    struct hl_names paths;                 /* of the files that have been tried */
    HL_ARRAY(struct source_file) contents; /* parallel to them */
};

/* "file" of "file:line:column". */
static struct hl_text file_of(const char *position)
{
    struct hl_text file = hl_text_of(position);
    for (int i = 0; i < 2; i++) {
        const char *colon = memrchr(file.start, ':', file.length);
        file.length = colon ? (size_t)(colon - file.start) : file.length;
    }
    return file;
}

/* Notes the root if `file`, as a compiler in the directory `build` was given it, ends in `path`. */
static void learn_root(struct hl_source_files *files, struct hl_text build, struct hl_text file,
                       const char *path)
{
    if (hl_names_find(&files->remarked, hl_text_of(path)))
        return;
    build.length = *file.start == '/' ? 0 : build.length;
    char *joined = hl_format("%.*s%.*s", HL_TEXT_ARGUMENTS(build), HL_TEXT_ARGUMENTS(file));
    char *real = realpath(joined, NULL), *plain = hl_identity_unescape_path(path);
    char *tail = hl_format("/%s", strncmp(plain, "./", 2) ? plain : plain + 2);
    size_t length = real && strlen(real) >= strlen(tail) ? strlen(real) - strlen(tail) : 0;
    if (real && !strcmp(real + length, tail)) {
        hl_names_add(&files->remarked, hl_text_of(path));
        *HL_PUSH(files->remarked_roots) =
            hl_names_add(&files->roots, (struct hl_text){real, length});
    }
    free(tail);
    free(plain);
    free(real);
    free(joined);
}

/* The compiler may have run in the working directory, or in the binary's. */
static void learn_roots(struct hl_source_files *files, const struct hl_remarks *remarks,
                        const struct hl_report_binary *binary)
{
    const char *name = binary->map.binary->path;
    struct hl_names tried = {0};
    HL_EACH(remark, *remarks) {
        const struct hl_function_lines *lines =
            hl_probe_lines_of(&binary->lines, hl_guid(hl_text_of(remark->context.items->function)));
        if (!lines || !remark->position || hl_names_find(&tried, hl_text_of(lines->path)))
            continue;
        hl_names_add(&tried, hl_text_of(lines->path));
        struct hl_text file = file_of(remark->position);
        learn_root(files, hl_text_of(""), file, lines->path);
        learn_root(files, (struct hl_text){name, basename(name) - name}, file, lines->path);
    }
    hl_names_free(&tried);
}

struct hl_source_files *hl_source_files_new(const struct hl_report_inputs *inputs)
{
    struct hl_source_files *files = HL_NEW(struct hl_source_files, 1);
    files->is_confined = inputs->source_roots.count;
    HL_EACH(root, inputs->source_roots) {
        char *real = realpath(*root, NULL);
        if (real)
            hl_names_add(&files->roots, hl_text_of(strcmp(real, "/") ? real : ""));
        free(real);
    }
    if (files->is_confined)
        return files;
    HL_EACH(root, inputs->guessed_roots)
        hl_names_add(&files->roots, hl_text_of(*root));
    HL_EACH(binary, inputs->binaries)
        learn_roots(files, inputs->remarks, binary);
    return files;
}

void hl_source_files_free(struct hl_source_files *files)
{
    HL_EACH(file, files->contents)
        if (file->input.data)
            hl_input_close(&file->input);
    free(files->contents.items);
    free(files->remarked_roots.items);
    hl_names_free(&files->remarked);
    hl_names_free(&files->paths);
    hl_names_free(&files->roots);
    free(files);
}

/* A symbolic link may lead out of the roots. */
static bool may_read(const struct hl_source_files *files, const char *path)
{
    char *real = files->is_confined ? realpath(path, NULL) : NULL;
    bool may = !files->is_confined;
    HL_EACH(root, files->roots)
        may |= real && !strncmp(real, *root, strlen(*root)) && real[strlen(*root)] == '/';
    free(real);
    return may;
}

/* NULL unless it is a regular file that can be read.  The result lasts until the next call. */
static const struct source_file *open_file(struct hl_source_files *files, const char *root,
                                           const char *relative)
{
    char *joined = hl_format("%s/%s", root, relative);
    const char *path = hl_names_add(&files->paths, hl_text_of(joined));
    free(joined);
    if (hl_name_number(path) == files->contents.count) {
        struct source_file *file = HL_PUSH(files->contents);
        struct stat status;
        struct hl_input input;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && may_read(files, path) &&
            hl_input_open(&input, path, &(struct hl_error){0}))
            *file = (struct source_file){input, status.st_mtim};
    }
    const struct source_file *file = &files->contents.items[hl_name_number(path)];
    return file->input.name ? file : NULL;
}

static const struct source_file *find_file(struct hl_source_files *files, const char *escaped)
{
    char *path = hl_identity_unescape_path(escaped);
    const char *remarked = hl_names_find(&files->remarked, hl_text_of(escaped));
    const struct source_file *file = NULL;
    if (*path == '/')
        file = hl_is_installed_header(path) ? open_file(files, "", path + 1) : NULL;
    else if (remarked)
        file = open_file(files, files->remarked_roots.items[hl_name_number(remarked)], path);
    else
        for (size_t i = 0; i < files->roots.count && !file; i++)
            file = open_file(files, files->roots.items[i], path);
    free(path);
    return file;
}

/* Consumes a line, and returns it without its end.  To GCC that is LF, CRLF or a lone CR. */
static struct hl_text take_line(struct hl_text *text)
{
    struct hl_text line = {text->start, 0};
    while (line.length < text->length && line.start[line.length] != '\n' &&
           line.start[line.length] != '\r')
        line.length++;
    *text = (struct hl_text){line.start + line.length, text->length - line.length};
    hl_text_take_prefix(text, "\r");
    hl_text_take_prefix(text, "\n");
    return line;
}

/* Consumes that many lines, or as many as there are, and returns them. */
static struct hl_text take_lines(struct hl_text *text, uint32_t count)
{
    struct hl_text taken = *text;
    for (; count && text->length; count--)
        take_line(text);
    taken.length -= text->length;
    return taken;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_token_edge(struct hl_text line, uint32_t column)
{
    if (line.length && line.start[line.length - 1] == '\\' && column >= line.length)
        return true; /* the token goes on in the next line */
    if (column > line.length)
        return false;
    const char *at = line.start + column - 1;
    return !isspace((unsigned char)*at) &&
           !(column > 1 && column < line.length && is_in_word(at[-1]) && is_in_word(*at) &&
             is_in_word(at[1]));
}

static bool has_token_edges(struct hl_text text, const struct hl_function_lines *lines)
{
    struct hl_text line = take_line(&text);
    uint32_t number = 0;
    HL_EACH(edge, lines->token_edges) {
        for (; number < edge->line && (text.length || line.length); number++)
            line = take_line(&text);
        if (!is_token_edge(line, edge->column))
            return false;
    }
    return true;
}

static bool is_newer(const struct source_file *file, const struct hl_binary *binary)
{
    struct stat status;
    if (stat(binary->path, &status) != 0)
        return true;
    int order = HL_COMPARE(file->modified.tv_sec, status.st_mtim.tv_sec);
    return order ? order > 0 : file->modified.tv_nsec > status.st_mtim.tv_nsec;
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
    while (word > before.start && is_in_word(word[-1]))
        word--;
    return end - word >= MIN_LENGTH &&
           contains(hl_text_of(name), (struct hl_text){word, end - word});
}

/* GCC takes a C++ function to start at its scope, which may be on lines of its own.  A lambda is
   an operator that starts at its captures, and an implicit destructor has the line of its class. */
static bool starts_with_name(struct hl_text text, const char *identity)
{
    enum { MAX_LINES = 5 };
    struct hl_text rest = text, line = take_lines(&rest, 1), head = line;
    for (int i = 1; i < MAX_LINES && !contains(head, hl_text_of("(")); i++)
        head.length += take_lines(&rest, 1).length;
    if (contains(head, hl_text_of("::")))
        line = head;
    char *name = hl_source_name(hl_identity_name(hl_text_of(identity)).start);
    bool is_operator = !strncmp(name, "operator", strlen("operator"));
    bool found = contains(line, hl_text_of(is_operator ? "operator" : name + (*name == '~'))) ||
                 (is_operator && contains(line, hl_text_of("["))) || has_part_of(line, name);
    free(name);
    return found;
}

enum hl_source_state hl_find_source(struct hl_source_files *files, const char *identity,
                                    const struct hl_function_lines *lines,
                                    const struct hl_binary *binary, struct hl_text *text)
{
    const struct source_file *file = lines->first_line ? find_file(files, lines->path) : NULL;
    if (!file)
        return HL_SOURCE_MISSING;
    if (!file->input.size)
        return HL_SOURCE_CHANGED;
    struct hl_text rest = {file->input.data, file->input.size};
    hl_text_take_prefix(&rest, "\xef\xbb\xbf"); /* GCC's columns start after a byte-order mark */
    take_lines(&rest, lines->first_line - 1);
    struct hl_text head = take_lines(&rest, lines->last_line - lines->first_line);
    struct hl_text last = take_lines(&rest, 1);
    *text = (struct hl_text){head.start, head.length + last.length};
    bool has_ends = lines->is_generated || ((!head.length || contains(last, hl_text_of("}"))) &&
                                            starts_with_name(*text, identity));
    bool has_body =
        lines->token_edges.count ? has_token_edges(*text, lines) : !is_newer(file, binary);
    return last.length && has_ends && has_body ? HL_SOURCE_FOUND : HL_SOURCE_CHANGED;
}
