#include "optimize/journal.h"

#include <gelf.h>

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOURCE_SUFFIXES ".c .cc .cp .cpp .cxx .c++ .C .CPP .i .ii "
#define ASSEMBLY_SUFFIXES ".s .S .sx "

bool hl_is_among(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (; *list; list = strchr(list, ' ') + 1)
        if (!strncmp(list, word, length) && list[length] == ' ')
            return true;
    return false;
}

bool hl_has_suffix(const char *name, const char *suffixes)
{
    const char *suffix = strrchr(basename(name), '.');
    return suffix && hl_is_among(suffix, suffixes);
}

unsigned hl_elf_type(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return ET_NONE;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    unsigned type = gelf_getehdr(elf, &header) ? header.e_type : ET_NONE;
    elf_end(elf);
    close(file);
    return type;
}

/* ---- One command line ---- */

struct command_line {
    struct hl_compiler_call call;
    const char *directory, *output;
    HL_ARRAY(const char *) sources, objects, include_folders;
    bool stops_at_objects, stops_earlier;
};

static void take_option(struct command_line *line, const char *option)
{
    if (!strncmp(option, "-o", 2))
        line->output = option + 2;
    else if (!strncmp(option, "--output=", strlen("--output=")))
        line->output = strchr(option, '=') + 1;
    else if (!strncmp(option, "-I", 2) && option[2])
        *HL_PUSH(line->include_folders) = option + 2;
    else if (!strncmp(option, "-O", 2))
        line->call.is_optimised = !hl_is_among(option, "-O0 -Og ");
    line->stops_at_objects |= !strcmp(option, "-c");
    line->stops_earlier |= hl_is_among(option, "-E -S -M -MM -fsyntax-only -### --version ");
    line->call.has_own_layout |= hl_is_among(option, "-fuse-ld=gold -fuse-ld=mold ") ||
                                 !strncmp(option, "-T", 2) || strstr(option, ",-T") ||
                                 strstr(option, ",--script");
}

static void take_arguments(struct command_line *line, char *const *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *argument = arguments[i];
        line->call.has_our_flags |=
            strstr(argument, "/hotline.so") || !fnmatch("@*/hotline*/*.flags", argument, 0);
        if (hl_is_among(argument, "-o --output ") && i + 1 < count)
            line->output = arguments[++i];
        else if (!strcmp(argument, "-I") && i + 1 < count)
            *HL_PUSH(line->include_folders) = arguments[++i];
        else if (hl_is_among(argument, "-MT -MQ -MF -Xlinker -include -dumpbase "))
            i++;
        else if (*argument == '-')
            take_option(line, argument);
        else if (hl_has_suffix(argument, SOURCE_SUFFIXES ASSEMBLY_SUFFIXES))
            *HL_PUSH(line->sources) = argument;
        else if (hl_has_suffix(argument, ".o .a "))
            *HL_PUSH(line->objects) = argument;
    }
    HL_EACH(source, line->sources)
        line->call.compiles |= hl_has_suffix(*source, SOURCE_SUFFIXES);
}

/* NULL if there is no such file.  Unless it `follows_link`, that goes for a symbolic link too. */
static const char *resolve(struct hl_workspace *workspace, const struct command_line *line,
                           const char *name, bool follows_link)
{
    char *path = *name == '/' ? hl_format("%s", name) : hl_format("%s/%s", line->directory, name);
    struct stat status;
    bool is_there = lstat(path, &status) == 0 && (follows_link || !S_ISLNK(status.st_mode));
    char *real = is_there ? realpath(path, NULL) : NULL;
    const char *kept = real ? hl_workspace_text(workspace, "%s", real) : NULL;
    free(real);
    free(path);
    return kept;
}

/* Whatever the arguments seem to say, only code and precompiled headers count as outputs. */
static void add_call(struct hl_workspace *workspace, struct hl_journal *journal,
                     const struct command_line *line, const char *output)
{
    const char *path = resolve(workspace, line, output, false);
    unsigned type = path ? hl_elf_type(path) : ET_NONE;
    struct hl_compiler_call *call = HL_PUSH(*journal);
    *call = line->call;
    call->output = type || hl_has_suffix(output, ".gch ") ? path : NULL;
    call->makes_program = type == ET_EXEC || type == ET_DYN;
}

static void add_command(struct hl_workspace *workspace, struct hl_journal *journal,
                        const struct command_line *line)
{
    if (line->output) {
        add_call(workspace, journal, line, line->output);
    } else if (line->stops_at_objects) {
        HL_EACH(source, line->sources) {
            const char *name = basename(*source);
            int stem = (int)(strrchr(name, '.') - name);
            add_call(workspace, journal, line, hl_workspace_text(workspace, "%.*s.o", stem, name));
        }
    } else if (line->sources.count || line->objects.count) {
        add_call(workspace, journal, line, "a.out");
    }
    const char *path;
    HL_EACH(source, line->sources)
        if ((path = resolve(workspace, line, *source, true)))
            *HL_PUSH(journal->sources) = path;
    HL_EACH(object, line->objects)
        if ((path = resolve(workspace, line, *object, true)))
            *HL_PUSH(journal->linked) = path;
    HL_EACH(folder, line->include_folders)
        if ((path = resolve(workspace, line, *folder, true)))
            *HL_PUSH(journal->include_folders) = path;
}

/* ---- The journal ---- */

/* A file has several calls if a process id came round again. */
static void read_calls(struct hl_workspace *workspace, struct hl_journal *journal, hl_paths words)
{
    enum { WRAPPER, DIRECTORY, COUNT, ARGUMENTS };
    uint64_t count;
    for (char **call = words.items, **end = call + words.count;
         end - call >= ARGUMENTS && hl_text_to_decimal(hl_text_of(call[COUNT]), &count) &&
         count <= (size_t)(end - call - ARGUMENTS);
         call += ARGUMENTS + count) {
        struct command_line line = {
            .call = {.wrapper = hl_workspace_text(workspace, "%s", call[WRAPPER])},
            .directory = call[DIRECTORY]};
        take_arguments(&line, call + ARGUMENTS, count);
        if (!line.stops_earlier)
            add_command(workspace, journal, &line);
        free(line.sources.items);
        free(line.objects.items);
        free(line.include_folders.items);
    }
}

static hl_paths journal_files(struct hl_workspace *workspace)
{
    hl_paths files = {0};
    hl_list_files(&files, hl_workspace_file(workspace, HL_JOURNAL), "", &(struct hl_error){0});
    return files;
}

struct hl_journal hl_read_journal(struct hl_workspace *workspace)
{
    struct hl_journal journal = {0};
    hl_paths files = journal_files(workspace);
    HL_EACH(file, files) {
        hl_paths words = hl_read_words(*file);
        if (words.count)
            read_calls(workspace, &journal, words);
        hl_paths_free(&words);
    }
    hl_paths_free(&files);
    return journal;
}

size_t hl_count_journal(struct hl_workspace *workspace)
{
    hl_paths files = journal_files(workspace);
    size_t count = files.count;
    hl_paths_free(&files);
    return count;
}

void hl_journal_free(struct hl_journal *journal)
{
    free(journal->items);
    free(journal->sources.items);
    free(journal->linked.items);
    free(journal->include_folders.items);
}
