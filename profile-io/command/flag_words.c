#include "command/flag_words.h"

#include "model/identity.h"
#include "support/output.h"
#include "support/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes PARENT/NAME if need be, and returns it if it is ours alone and its path is plain. */
static char *private_directory(const char *parent, const char *name)
{
    if (!parent || *parent != '/' || !hl_is_plain_word(parent))
        return NULL;
    char *path = hl_format("%s/%s", parent, name);
    struct stat status;
    mkdir(parent, S_IRWXU);
    mkdir(path, S_IRWXU);
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        access(path, W_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* A home directory is the likeliest place for a space, and package builds have none at all. */
static char *cache_directory(void)
{
    const char *home = getenv("HOME");
    char *home_cache = home ? hl_format("%s/.cache", home) : NULL;
    char *shared_name = hl_format("hotline-%u", geteuid());
    char *path = private_directory(getenv("XDG_CACHE_HOME"), "hotline");
    if (!path)
        path = private_directory(home_cache, "hotline");
    if (!path)
        path = private_directory("/var/tmp", shared_name);
    free(shared_name);
    free(home_cache);
    return path;
}

static char *quoted_lines(flag_words words)
{
    char *text = hl_format("%s", "");
    HL_EACH(word, words) {
        char *quoted = hl_quote_word(*word), *longer = hl_format("%s%s\n", text, quoted);
        free(quoted);
        free(text);
        text = longer;
    }
    return text;
}

static char *line_through_file(flag_words words, struct hl_error *error)
{
    char *directory = cache_directory();
    if (!directory) {
        hl_fail(error, "a path needs quoting, and there is no place for an @file; "
                       "set XDG_CACHE_HOME to a writable directory with a plain name");
        return NULL;
    }
    char *text = quoted_lines(words);
    char *path = hl_format("%s/%016" PRIx64 ".flags", directory, hl_guid(hl_text_of(text)));
    struct hl_output output;
    bool ok = hl_output_open(&output, path, error);
    if (ok) {
        fputs(text, output.stream);
        ok = hl_output_commit(&output, error);
    }
    char *line = ok ? hl_format("@%s", path) : NULL;
    free(path);
    free(text);
    free(directory);
    return line;
}

char *flag_line(flag_words words, struct hl_error *error)
{
    HL_EACH(word, words)
        if (!hl_is_plain_word(*word))
            return line_through_file(words, error);
    char *line = hl_format("%s", "");
    HL_EACH(word, words) {
        char *longer = hl_format("%s%s%s", line, *line ? " " : "", *word);
        free(line);
        line = longer;
    }
    return line;
}
