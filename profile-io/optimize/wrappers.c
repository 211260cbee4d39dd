/* The wrappers are in the folder `bin`, which goes first on PATH.  They are plain scripts, so a
   build directory that was configured with them goes on working afterwards. */
#include "optimize/wrappers.h"

#include "optimize/journal.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMPILER_NAMES "^(cc|c\\+\\+|([^.].*-)?(gcc|g\\+\\+)(-[0-9.]+)?)$"

/* It leaves PATH before it calls the compiler, as that may be a cache which looks for GCC there. */
#define SCRIPT                                                                                     \
    "#!/bin/sh\n"                                                                                  \
    "# Written by hotline optimize.\n"                                                             \
    "hotline_directory=%s\n"                                                                       \
    "printf '%%s\\0' %s \"$PWD\" $# \"$@\" 2>/dev/null >>\"$hotline_directory\"/" HL_JOURNAL       \
    "/$$\n"                                                                                        \
    "while case $PATH in *\"$hotline_directory/bin:\"*) ;; *) false ;; esac; do\n"                 \
    "    PATH=${PATH%%%%\"$hotline_directory/bin:\"*}${PATH#*\"$hotline_directory/bin:\"}\n"       \
    "done\n"                                                                                       \
    "exec %s %s \"$@\"\n"

struct search {
    struct hl_workspace *workspace;
    struct hl_wrappers wrappers;
    regex_t names;
};

const struct hl_wrapper *hl_wrapper_named(const struct hl_wrappers *wrappers, const char *name)
{
    HL_EACH(wrapper, *wrappers)
        if (!strcmp(wrapper->name, name))
            return wrapper;
    return NULL;
}

static bool is_compiler(const struct search *search, const char *path)
{
    return regexec(&search->names, basename(path), 0, NULL, 0) == 0;
}

/* The first compiler of each name counts. */
static void add_compiler(struct search *search, const char *path)
{
    struct hl_workspace *workspace = search->workspace;
    const char *absolute = *path == '/'
                               ? hl_workspace_text(workspace, "%s", path)
                               : hl_workspace_text(workspace, "%s/%s", workspace->tree, path);
    if (is_compiler(search, path) && access(path, X_OK) == 0 &&
        !hl_is_within(absolute, workspace->path) &&
        !hl_wrapper_named(&search->wrappers, basename(path)))
        *HL_PUSH(search->wrappers) =
            (struct hl_wrapper){.name = basename(absolute), .compiler = absolute};
}

static void search_path(struct search *search, const char *path)
{
    char *folders = hl_format("%s", path), *rest = folders;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        hl_paths files = {0};
        hl_list_files(&files, *folder ? folder : ".", "", &(struct hl_error){0});
        HL_EACH(file, files)
            add_compiler(search, *file);
        hl_paths_free(&files);
    }
    free(folders);
}

/* The variable may have several words, as in "ccache /opt/bin/gcc -m32".  A wrapper whose path
   needs quoting would not survive a Makefile, and is left to be found on PATH. */
static void redirect(struct search *search, const char *variable, const char *otherwise)
{
    struct hl_workspace *workspace = search->workspace;
    const char *value = getenv(variable), *bin = hl_workspace_file(workspace, "bin/");
    const char *setting = hl_workspace_text(workspace, "%s=", variable), *separator = "";
    if (strcmp(bin, hl_workspace_quote(workspace, bin)) != 0)
        bin = "";
    char *words = hl_format("%s", value && *value ? value : otherwise), *rest;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        bool is_wrapped = *word != '-' && is_compiler(search, word);
        if (is_wrapped && strchr(word, '/'))
            add_compiler(search, word);
        setting = hl_workspace_text(workspace, "%s%s%s%s", setting, separator,
                                    is_wrapped ? bin : "", is_wrapped ? basename(word) : word);
        separator = " ";
    }
    free(words);
    hl_paths_include(&search->wrappers.environment, setting);
}

/* A cache in front of a wrapper would not see its flags change. */
struct hl_wrappers hl_find_compilers(struct hl_workspace *workspace)
{
    struct search search = {.workspace = workspace};
    const char *path = getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin";
    regcomp(&search.names, COMPILER_NAMES, REG_EXTENDED | REG_NOSUB);
    redirect(&search, "CC", "gcc");
    redirect(&search, "CXX", "g++");
    search_path(&search, path);
    regfree(&search.names);

    hl_paths *environment = &search.wrappers.environment;
    *HL_PUSH(*environment) = hl_format("PATH=%s/bin:%s", workspace->path, path);
    hl_paths_include(environment, "CCACHE_DISABLE=1");
    hl_paths_include(environment, "SCCACHE_RECACHE=1");
    return search.wrappers;
}

bool hl_write_wrappers(struct hl_workspace *workspace, const struct hl_wrappers *wrappers,
                       struct hl_error *error)
{
    mode_t mask = umask(0);
    umask(mask);
    mkdir(hl_workspace_file(workspace, "bin"), ACCESSPERMS);
    HL_EACH(wrapper, *wrappers) {
        const char *name = hl_workspace_text(workspace, "bin/%s", wrapper->name);
        const char *script = hl_workspace_text(
            workspace, SCRIPT, hl_workspace_quote(workspace, workspace->path),
            hl_workspace_quote(workspace, wrapper->name),
            hl_workspace_quote(workspace, wrapper->compiler), wrapper->flags ? wrapper->flags : "");
        if (!hl_workspace_write(workspace, name, script, error))
            return false;
        if (chmod(hl_workspace_file(workspace, name), ACCESSPERMS & ~mask) != 0)
            return hl_fail_errno(error, "%s/%s: cannot make it executable", workspace->name, name);
    }
    return true;
}
