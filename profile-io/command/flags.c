/* hotline flags: turns plugin options into one string for GCC's compile and link lines.  Paths
   become absolute, so that it works from any directory of a build, and the inputs' content is
   hashed into it, so that tools which compare command lines see a new profile.  Whatever else the
   file system has to say is found out here too, once, and not by each compilation. */
#include "binary/binary.h"
#include "cli/cli.h"
#include "command/commands.h"
#include "command/flag_words.h"
#include "command/flags_root.h"
#include "command/installation.h"
#include "core/params.h"
#include "formats/remarks_text.h"
#include "model/plugin_options.h"
#include "support/directory.h"
#include "support/input.h"

#include <getopt.h>
#include <md5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `$(hotline flags ...)` hides our exit status.  GCC rejects this, so the build stops anyway. */
#define FAILURE_FLAG "--hotline-flags-failed"

/* ccache would restore an object without the plugin's reports.  It leaves a compilation alone that
   has a -fprofile- option it does not know, and this one does nothing. */
#define UNCACHED_FLAG "-fprofile-prefix-map=/hotline=/hotline"

static void print_help(void)
{
    puts("Usage: hotline flags [--cc CC] [--relative] [OPTION...]\n"
         "       hotline flags --params\n"
         "Print the GCC flags for these plugin options.  Use them to compile and to link:\n"
         "    gcc -O2 $(hotline flags profile=app.prof) ...\n"
         "With no option, each function and each cold part gets its own section.\n\n"
         "  --cc CC\n      the compiler that the flags are for (default: gcc)\n"
         "  --relative\n      leave paths as they are, for a build that compiles in one directory\n"
         "  --params\n      list the parameters for param=, with their defaults and ranges");
    for (size_t id = 0; id < HL_FIRST_DERIVED_OPTION; id++) {
        const struct hl_option *option = &hl_plugin_options[id];
        printf("  %s%s%s\n      %s\n", option->name, option->value ? "=" : "",
               option->value ? option->value : "", option->help);
    }
    puts("\nOf alternatives, the first is the default.  After an error this prints\n" FAILURE_FLAG
         ", which GCC refuses.");
}

static bool hash_file(MD5_CTX *hash, const char *path, struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    uint64_t size = input.size;
    MD5Update(hash, (const uint8_t *)&size, sizeof size);
    MD5Update(hash, (const uint8_t *)input.data, input.size);
    hl_input_close(&input);
    return true;
}

static bool hash_input(MD5_CTX *hash, enum hl_option_id id, const char *path,
                       struct hl_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return hl_fail_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode) && !(S_ISDIR(status.st_mode) && id == HL_OPTION_REPLAY))
        return hl_fail(error, "%s is not a regular file, which '%s' needs for every compilation",
                       path, hl_plugin_options[id].name);
    hl_paths files = {0};
    bool ok = hl_remarks_list_files(&files, path, error);
    HL_EACH(file, files)
        ok = ok && hash_file(hash, *file, error);
    hl_paths_free(&files);
    return ok;
}

/* Links stay unresolved, so that the flags are the same before and after a directory is made. */
static char *absolute_path(const char *directory, const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    if (*path == '/')
        return hl_format("%s", path);
    if (!*path || strcmp(path, ".") == 0)
        return hl_format("%s", directory);
    return hl_format("%s/%s", directory, path);
}

static void add_option(flag_words *words, enum hl_option_id id, const char *value)
{
    *HL_PUSH(*words) = hl_format("-fplugin-arg-hotline-%s%s%s", hl_plugin_options[id].name,
                                 *value ? "=" : "", value);
}

/* The plugin follows no links, and a source may be named with them or without. */
static void add_source_root(flag_words *words, const char *directory, const char *given)
{
    char *root = given ? absolute_path(directory, given) : guess_root_of_build(directory);
    char *resolved = realpath(root, NULL);
    add_option(words, HL_OPTION_SOURCE_ROOT, root);
    if (resolved && strcmp(resolved, root) != 0)
        add_option(words, HL_OPTION_RESOLVED_ROOT, resolved);
    free(resolved);
    free(root);
}

/* sccache does not look at a plugin of GCC.  This one's build id is a hash of all its code. */
static bool add_plugin(flag_words *words, const char *directory, struct hl_error *error)
{
    char *path = hl_format("%s/hotline.so", directory);
    *HL_PUSH(*words) = hl_format("-fplugin=%s", path);
    struct hl_binary *plugin = hl_binary_open_alone(path, error);
    free(path);
    if (!plugin)
        return false;
    if (*plugin->build_id)
        add_option(words, HL_OPTION_PLUGIN_HASH, plugin->build_id);
    hl_binary_close(plugin);
    return true;
}

static bool add_options(flag_words *words, const struct hl_settings *settings, bool relative,
                        struct hl_error *error)
{
    char *directory = getcwd(NULL, 0);
    if (!directory)
        return hl_fail_errno(error, "cannot tell the current directory");
    MD5_CTX hash;
    MD5Init(&hash);
    bool ok = true, has_inputs = false;
    for (enum hl_option_id id = 0; ok && id < HL_OPTION_COUNT; id++) {
        const char *value = settings->values[id];
        enum hl_option_kind kind = hl_plugin_options[id].kind;
        if (!value || id == HL_OPTION_SOURCE_ROOT)
            continue;
        if (kind == HL_TAKES_INPUT) {
            ok = hash_input(&hash, id, value, error);
            has_inputs = true;
        }
        bool is_path = kind == HL_TAKES_INPUT || kind == HL_TAKES_DIRECTORY;
        char *path = is_path && !relative ? absolute_path(directory, value) : NULL;
        add_option(words, id, path ? path : value);
        free(path);
    }
    const char *root = settings->values[HL_OPTION_SOURCE_ROOT];
    if (relative)
        add_option(words, HL_OPTION_SOURCE_ROOT, root ? root : ".");
    else
        add_source_root(words, directory, root);
    HL_EACH(assignment, settings->params)
        add_option(words, HL_OPTION_PARAM, *assignment);
    char digest[MD5_DIGEST_STRING_LENGTH];
    if (has_inputs)
        add_option(words, HL_OPTION_INPUT_HASH, MD5End(&hash, digest));
    free(directory);
    return ok;
}

/* Naming a symbol pulls the runtime in from any place on the line, and a linker option, unlike a
   plain archive, draws no warning under -c.  -B makes GCC put the folder for -m32 or the like
   first. libtool drops it, so the linker is also given the folder for the compiler as it was named.
   libtool reads the linker's command line, and understands -L only when its folder is attached. */
static bool add_runtime(flag_words *words, const char *compiler, const char *directory,
                        struct hl_error *error)
{
    char *folder = runtime_directory(compiler, directory, error);
    if (!folder)
        return false;
    *HL_PUSH(*words) = hl_format("-B%s/", directory);
    if (strchr(folder, ',')) { /* -Wl would split it */
        *HL_PUSH(*words) = hl_format("--for-linker=-L%s", folder);
        *HL_PUSH(*words) = hl_format("-Wl,-u,__hotline_first_call,-lhotline-rt");
    } else {
        *HL_PUSH(*words) = hl_format("-Wl,-u,__hotline_first_call,-L%s,-lhotline-rt", folder);
    }
    free(folder);
    return true;
}

static bool print_flags(const char *compiler, const struct hl_settings *settings, bool relative,
                        struct hl_error *error)
{
    char *directory = plugin_directory(compiler, error);
    if (!directory)
        return false;
    flag_words words = {0};
    bool ok =
        add_plugin(&words, directory, error) && add_options(&words, settings, relative, error);
    if (settings->values[HL_OPTION_REMARKS] || settings->values[HL_OPTION_INSTRUCTIONS] ||
        settings->values[HL_OPTION_BELIEFS])
        *HL_PUSH(words) = hl_format(UNCACHED_FLAG);
    if (settings->values[HL_OPTION_INSTRUMENT])
        ok = ok && add_runtime(&words, compiler, directory, error);
    char *line = ok ? flag_line(words, error) : NULL;
    ok = line;
    if (line)
        puts(line);
    free(line);
    HL_EACH(word, words)
        free(*word);
    free(words.items);
    free(directory);
    return ok;
}

static bool read_settings(struct hl_settings *settings, char **words, struct hl_error *error)
{
    for (; *words; words++) {
        char *value = *words, *name = strsep(&value, "=");
        if (!hl_settings_set(settings, name, value, error))
            return false;
    }
    struct hl_params params;
    return hl_settings_check(settings, error) && hl_params_read(&params, settings, error);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"cc", required_argument, NULL, 'c'},
                                            {"params", no_argument, NULL, 'p'},
                                            {"relative", no_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *compiler = "gcc";
    bool relative = false;
    for (int letter; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (letter == '?')
            return hl_usage_hint();
        if (letter == 'h') {
            print_help();
            return HL_EXIT_OK;
        }
        if (letter == 'p') {
            hl_params_describe(stdout);
            return HL_EXIT_OK;
        }
        if (letter == 'r')
            relative = true;
        else
            compiler = optarg;
    }

    struct hl_settings settings = {0};
    struct hl_error error;
    int status = HL_EXIT_OK;
    if (!read_settings(&settings, argv + optind, &error)) {
        status = hl_usage_error("%s", error.message);
    } else if (!print_flags(compiler, &settings, relative, &error)) {
        hl_note("%s", error.message);
        status = HL_EXIT_FAILURE;
    }
    free(settings.params.items);
    return status;
}

int flags_command(int argc, char **argv)
{
    int status = run(argc, argv);
    if (status != HL_EXIT_OK)
        puts(FAILURE_FLAG);
    return status;
}
