#include "optimize/workspace.h"

#include "support/input.h"
#include "support/output.h"
#include "support/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* This file tells our directories from the user's. */
#define LOCK "work/hotline.lock"

enum { OPEN_FOLDERS = 16 };

const char *hl_workspace_text(struct hl_workspace *workspace, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        hl_out_of_memory();
    va_end(arguments);
    const char *kept = hl_names_add(&workspace->strings, hl_text_of(text));
    free(text);
    return kept;
}

const char *hl_workspace_file(struct hl_workspace *workspace, const char *name)
{
    return hl_workspace_text(workspace, "%s/%s", workspace->path, name);
}

static const char *keep(struct hl_workspace *workspace, char *text)
{
    const char *kept = text ? hl_workspace_text(workspace, "%s", text) : NULL;
    free(text);
    return kept;
}

const char *hl_workspace_quote(struct hl_workspace *workspace, const char *word)
{
    return keep(workspace,
                *word && hl_is_plain_word(word) ? hl_format("%s", word) : hl_quote_word(word));
}

const char *hl_workspace_argument(struct hl_workspace *workspace, const char *name)
{
    return hl_workspace_quote(workspace, hl_workspace_file(workspace, name));
}

/* ---- Files ---- */

static bool is_empty(const char *path)
{
    enum { DOT_AND_DOT_DOT = 2 };
    DIR *directory = opendir(path);
    size_t entries = 0;
    while (directory && entries <= DOT_AND_DOT_DOT && readdir(directory))
        entries++;
    if (directory)
        closedir(directory);
    return entries <= DOT_AND_DOT_DOT;
}

static bool make_folders(const char *path)
{
    bool ok = true;
    for (const char *end = path; ok && *end;) {
        end = strchrnul(end + 1, '/');
        char *folder = hl_copy_text(path, end - path);
        ok = access(folder, F_OK) == 0 || mkdir(folder, ACCESSPERMS) == 0;
        free(folder);
    }
    return ok;
}

bool hl_workspace_open(struct hl_workspace *workspace, const char *name, struct hl_error *error)
{
    workspace->name = name;
    if (!(workspace->tree = keep(workspace, getcwd(NULL, 0))))
        return hl_fail_errno(error, "cannot tell the current directory");
    if (!make_folders(name) || !(workspace->path = keep(workspace, realpath(name, NULL))))
        return hl_fail_errno(error, "%s: cannot make the directory", name);
    if (hl_is_within(workspace->tree, workspace->path) ||
        (access(hl_workspace_file(workspace, LOCK), F_OK) != 0 && !is_empty(name)))
        return hl_fail(error, "%s: it has other files; give -o a directory of its own", name);
    if (strchr(workspace->path, ':'))
        return hl_fail(error, "%s: a directory with a colon in its path cannot be on PATH",
                       workspace->path);

    mkdir(hl_workspace_file(workspace, "work"), ACCESSPERMS);
    int lock = open(hl_workspace_file(workspace, LOCK), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return hl_fail(error, "%s: another hotline optimize is at work there", name);
    workspace->log = open(hl_workspace_file(workspace, "log"),
                          O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    return workspace->log >= 0 || hl_fail_errno(error, "%s: cannot write there", name);
}

bool hl_workspace_write(struct hl_workspace *workspace, const char *name, const char *text,
                        struct hl_error *error)
{
    struct hl_output output;
    if (!hl_output_open(&output, hl_workspace_file(workspace, name), error))
        return false;
    fputs(text, output.stream);
    return hl_output_commit(&output, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void hl_workspace_remove(struct hl_workspace *workspace, const char *name)
{
    nftw(hl_workspace_file(workspace, name), remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool hl_workspace_new_folder(struct hl_workspace *workspace, const char *name,
                             struct hl_error *error)
{
    const char *path = hl_workspace_file(workspace, name);
    hl_workspace_remove(workspace, name);
    return mkdir(path, ACCESSPERMS) == 0 || hl_fail_errno(error, "%s: cannot make it", path);
}

/* ---- Facts ---- */

static const char *path_of_fact(struct hl_workspace *workspace, const char *name)
{
    return hl_workspace_text(workspace, "%s/work/%s", workspace->path, name);
}

bool hl_store_fact(struct hl_workspace *workspace, const char *name, hl_paths words,
                   struct hl_error *error)
{
    struct hl_output output;
    if (!hl_output_open(&output, path_of_fact(workspace, name), error))
        return false;
    HL_EACH(word, words)
        hl_put_string(output.stream, *word);
    return hl_output_commit(&output, error);
}

hl_paths hl_read_words(const char *path)
{
    hl_paths words = {0};
    struct hl_input input;
    if (!hl_input_open(&input, path, &(struct hl_error){0}))
        return words;
    for (size_t start = 0; start < input.size;) {
        size_t length = strnlen(input.data + start, input.size - start);
        *HL_PUSH(words) = hl_copy_text(input.data + start, length);
        start += length + 1;
    }
    hl_input_close(&input);
    return words;
}

hl_paths hl_load_fact(struct hl_workspace *workspace, const char *name)
{
    return hl_read_words(path_of_fact(workspace, name));
}

bool hl_store_word(struct hl_workspace *workspace, const char *name, const char *word,
                   struct hl_error *error)
{
    return hl_store_fact(workspace, name, (hl_paths){(char **)&word, word != NULL}, error);
}

const char *hl_load_word(struct hl_workspace *workspace, const char *name)
{
    hl_paths words = hl_load_fact(workspace, name);
    const char *word = words.count ? hl_workspace_text(workspace, "%s", words.items[0]) : NULL;
    hl_paths_free(&words);
    return word;
}

bool hl_store_number(struct hl_workspace *workspace, const char *name, size_t number,
                     struct hl_error *error)
{
    return hl_store_word(workspace, name, hl_workspace_text(workspace, "%zu", number), error);
}

size_t hl_load_number(struct hl_workspace *workspace, const char *name)
{
    const char *word = hl_load_word(workspace, name);
    return word ? strtoul(word, NULL, 10) : 0;
}

/* ---- Paths ---- */

bool hl_paths_have(hl_paths paths, const char *path)
{
    HL_EACH(each, paths)
        if (!strcmp(*each, path))
            return true;
    return false;
}

void hl_paths_include(hl_paths *paths, const char *path)
{
    if (!hl_paths_have(*paths, path))
        *HL_PUSH(*paths) = hl_format("%s", path);
}

bool hl_is_within(const char *path, const char *directory)
{
    size_t length = strcmp(directory, "/") != 0 ? strlen(directory) : 0;
    return !strncmp(path, directory, length) && (path[length] == '/' || !path[length]);
}
