#include "command/installation.h"

#include "support/memory.h"
#include "support/process.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *ask_compiler(const char *compiler, const char *option, struct hl_error *error)
{
    char *command = hl_format("%s %s", compiler, option);
    char *answer = hl_command_output(command, error);
    if (!answer)
        hl_fail(error, "'%s' failed; name a GCC with --cc", command);
    free(command);
    return answer;
}

static void explain_missing(const char *root, const char *compiler, const char *wanted,
                            struct hl_error *error)
{
    char *pattern = hl_format("%s/*/hotline.so", root), *present = hl_format("%s", "");
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = basename(dirname(found.gl_pathv[i]));
        char *longer = hl_format("%s%s%s", present, i ? ", " : "", name);
        free(present);
        present = longer;
    }
    hl_fail(error, "no plugin for %s (%s) in %s, which has %s; build one with make install GCC=%s",
            compiler, wanted, root, *present ? present : "none", compiler);
    globfree(&found);
    free(present);
    free(pattern);
}

static char *find_plugin(const char *compiler, const char *name, struct hl_error *error)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) {
        hl_fail_errno(error, "cannot tell where hotline is installed: /proc/self/exe");
        return NULL;
    }
    char *root = hl_format("%s/lib/hotline", dirname(dirname(self)));
    char *plugin = hl_format("%s/%s/hotline.so", root, name), *directory = NULL;
    if (access(plugin, R_OK) == 0)
        directory = hl_format("%s/%s", root, name);
    else
        explain_missing(root, compiler, name, error);
    free(plugin);
    free(root);
    free(self);
    return directory;
}

char *plugin_directory(const char *compiler, struct hl_error *error)
{
    char *target = ask_compiler(compiler, "-dumpmachine", error);
    char *version = target ? ask_compiler(compiler, "-dumpfullversion", error) : NULL;
    char *directory = NULL;
    if (version) {
        char *name = hl_format("%s-%s", target, version);
        directory = find_plugin(compiler, name, error);
        free(name);
    }
    free(version);
    free(target);
    return directory;
}

char *runtime_directory(const char *compiler, const char *plugin_directory, struct hl_error *error)
{
    char *multilib = ask_compiler(compiler, "-print-multi-directory", error);
    if (!multilib)
        return NULL;
    char *directory = strcmp(multilib, ".") != 0 ? hl_format("%s/%s", plugin_directory, multilib)
                                                 : hl_format("%s", plugin_directory);
    char *runtime = hl_format("%s/libhotline-rt.a", directory);
    if (access(runtime, R_OK) != 0) {
        hl_fail_errno(error, "'instrument' has no runtime for the ABI of '%s': %s", compiler,
                      runtime);
        free(directory);
        directory = NULL;
    }
    free(runtime);
    free(multilib);
    return directory;
}
