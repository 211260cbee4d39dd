/* The hotline command: finds the subcommand and hands over. */
#include "command/commands.h"
#include "support/cli.h"

#include <stdio.h>
#include <string.h>

extern const struct command first_command[] __asm__("__start_hotline_commands")
    __attribute__((weak));
extern const struct command end_of_commands[] __asm__("__stop_hotline_commands")
    __attribute__((weak));

static void print_help(FILE *stream)
{
    fputs("Usage: hotline COMMAND [ARGUMENT...]\n"
          "Profile-guided optimisation for stock GCC and GNU ld.\n\n",
          stream);
    for (const struct command *command = first_command; command < end_of_commands; command++)
        fprintf(stream, "  %-9s%s\n", command->name, command->summary);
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
    for (const struct command *command = first_command; command < end_of_commands; command++)
        if (!strcmp(argv[1], command->name)) {
            hl_program_name = command->full_name;
            argv[1] = (char *)command->full_name; /* for getopt's messages */
            return command->run(argc - 1, argv + 1);
        }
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
