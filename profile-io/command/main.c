/* The hotline command: finds the subcommand and hands over. */
#include "cli/cli.h"
#include "command/commands.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"optimize", optimize_command, "build, record, build again, and say what that gained"},
    {"flags", flags_command, "print the GCC flags that load the plugin"},
    {"record", record_command, "run a command and write its profile"},
    {"trace", trace_command, "run a command and write the order of its first calls"},
    {"convert", convert_command, "turn perf's samples or BOLT's records into a profile"},
    {"merge", merge_command, "add up profiles, traces or remarks, or change their format"},
    {"show", show_command, "summarise a profile, traces or remarks"},
    {"diff", diff_command, "compare two profiles, or two sets of remarks"},
    {"check", check_command, "say how much of a profile still fits a binary"},
    {"report", report_command, "draw a profile, remarks and traces on one web page"},
    {"bisect", bisect_command, "find the inlining decision that makes a test fail"},
    {"sched", sched_command, "check GCC's scheduling model against this CPU"},
    {NULL},
};

static int start(const struct command *command, int argc, char **argv)
{
    static char name[32];
    snprintf(name, sizeof name, "hotline %s", command->name);
    hl_program_name = argv[0] = name; /* getopt's messages begin with argv[0] */
    return command->run(argc, argv);
}

static void print_help(FILE *stream)
{
    fputs("Usage: hotline COMMAND [ARGUMENT...]\n"
          "Profile-guided optimisation for stock GCC and GNU ld.\n\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "  %-10s%s\n", command->name, command->summary);
    fputs("\n'hotline COMMAND --help' describes each one.  ldgen orders functions.\n", stream);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return HL_EXIT_USAGE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_help(stdout);
        return HL_EXIT_OK;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("hotline " HOTLINE_VERSION);
        return HL_EXIT_OK;
    }
    for (const struct command *command = commands; command->name; command++)
        if (!strcmp(argv[1], command->name))
            return start(command, argc - 1, argv + 1);
    return hl_usage_error("unknown command '%s'", argv[1]);
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    if (status == HL_EXIT_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        hl_note("cannot write to standard output");
        return HL_EXIT_FAILURE;
    }
    return status;
}
