/* The two halves of `hotline sched`. */
#ifndef HOTLINE_COMMAND_SCHED_H
#define HOTLINE_COMMAND_SCHED_H

int sched_measure(int argc, char **argv);
int sched_analyze(int argc, char **argv);

#endif
