/* The subcommands, one file each.  Each parses its own options and returns the exit status. */
#ifndef HOTLINE_COMMAND_COMMANDS_H
#define HOTLINE_COMMAND_COMMANDS_H

int bisect_command(int argc, char **argv);
int check_command(int argc, char **argv);
int convert_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int flags_command(int argc, char **argv);
int merge_command(int argc, char **argv);
int optimize_command(int argc, char **argv);
int record_command(int argc, char **argv);
int report_command(int argc, char **argv);
int sched_command(int argc, char **argv);
int show_command(int argc, char **argv);
int trace_command(int argc, char **argv);

#endif
