/* The subcommands, one file each.  Each parses its own options and returns the exit status. */
#ifndef HOTLINE_COMMAND_COMMANDS_H
#define HOTLINE_COMMAND_COMMANDS_H

struct command {
    const char *name, *full_name, *summary;
    int (*run)(int argc, char **argv);
};

/* Makes `run` the subcommand `name`.  The linker gathers these into one array. */
#define COMMAND(name, run, summary)                                                                \
    __attribute__((used, retain, aligned(sizeof(void *)),                                          \
                   section("hotline_commands"))) static const struct command run##_entry = {       \
        name, "hotline " name, summary, run}

#endif
