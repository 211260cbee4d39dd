/* The steps that `record` and `trace` have in common. */
#include "command/running.h"

#include "cli/cli.h"
#include "support/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { STATUS_OF_SIGNAL_ZERO = 128 };

int running_take_option(struct running *running, int option)
{
    if (option == 'o')
        running->output = optarg;
    else if (option == OPTION_APPEND)
        running->append = true;
    else if (option == OPTION_FROM)
        running->from = optarg;
    else if (option != OPTION_BINARY)
        return hl_usage_hint();
    else if (!hl_selection_add(&running->selection, optarg, &running->error))
        return hl_report(&running->error);
    return HL_EXIT_OK;
}

int running_take_command(struct running *running, int argc, char **argv)
{
    running->command = optind < argc ? argv + optind : NULL;
    if (!running->output)
        return hl_usage_error("no output file; name one with -o");
    if (running->command && running->from)
        return hl_usage_error("--from reads an earlier run, and takes no command");
    if (running->command && running->joins)
        return hl_usage_error("--pid joins running processes, and takes no command");
    if (!running->command && !running->from && !running->joins)
        return hl_usage_error("no command to run");
    if (running->append && !strcmp(running->output, "-"))
        return hl_usage_error("cannot append to standard output");

    struct stat status;
    /* A named pipe is not tried, because closing it would end its reader. */
    if (stat(running->output, &status) == 0 && S_ISFIFO(status.st_mode))
        return HL_EXIT_OK;
    struct hl_output trial;
    if (!hl_output_open(&trial, running->output, &running->error))
        return hl_report(&running->error);
    hl_output_discard(&trial);
    return HL_EXIT_OK;
}

bool running_prepare(struct running *running)
{
    running->directory = hl_run_directory_create_shared(&running->error);
    if (!running->directory)
        return false;
    setenv(HOTLINE_RUN_DIR_VARIABLE, running->directory, 1);
    running->launch.output = running->output;
    return hl_launch_prepare(&running->launch, running->command, &running->error);
}

static void select_modules(struct running *running)
{
    HL_EACH(module, running->run.modules) {
        const char *path = module->object ? module->object->path : "an unnamed module";
        const char *build_id = module->object ? module->object->build_id : "";
        module->left_out = !hl_selection_wants(&running->selection, path, build_id);
        if (module->left_out)
            hl_note("left out %s: not named by --binary", path);
        else
            running->modules++;
    }
}

bool running_collect(struct running *running)
{
    bool ran = !running->command || hl_launch_finish(&running->launch, &running->error);
    hl_launch_close(&running->launch);
    if (!ran)
        return false;
    if (WIFSIGNALED(running->launch.status))
        hl_note("the command was ended by a signal: %s",
                strsignal(WTERMSIG(running->launch.status)));
    if (running->launch.left_others)
        hl_note("the command left processes running; what they do from now on is not included%s",
                running->could_follow ? "; see --follow" : "");
    if (running->joins)
        return true;
    if (!hl_run_read(&running->run, running->from ? running->from : running->directory,
                     &running->error))
        return false;
    HL_EACH(failure, running->run.failures)
        hl_note("left out at least one process of %s, which could not keep its counts: %s",
                failure->program, strerror(failure->error));
    select_modules(running);
    return true;
}

bool running_check_selection(struct running *running)
{
    HL_EACH(selected, running->selection)
        if (!selected->seen)
            return hl_fail(&running->error, "%s: nothing was recorded: no process ran this build",
                           selected->binary->path);
    return true;
}

bool running_found_nothing(struct running *running)
{
    if (running->run.failures.count)
        return hl_fail(&running->error, "no instrumented process could keep its counts");
    if (running->from)
        return hl_fail(&running->error,
                       "%s: no instrumented program has run with " HOTLINE_RUN_DIR_VARIABLE
                       " set to this directory",
                       running->from);
    return hl_fail(&running->error,
                   "%s: no instrumented code ran: compile and link with $(hotline flags "
                   "instrument), and let wrappers pass " HOTLINE_RUN_DIR_VARIABLE " on",
                   running->command[0]);
}

int running_finish(struct running *running, int status)
{
    if (running->directory)
        hl_run_directory_remove_shared(running->directory);
    free(running->directory);
    hl_run_free(&running->run);
    hl_selection_free(&running->selection);

    int ending = running->launch.status;
    if (!WIFSIGNALED(ending))
        return WEXITSTATUS(ending) ? WEXITSTATUS(ending) : status;
    /* A shell gives the same status either way.  But it reports a crash, or ends a loop at Ctrl-C,
       only if its child dies of the signal. */
    fflush(stdout);
    hl_launch_die_of(WTERMSIG(ending));
    return STATUS_OF_SIGNAL_ZERO + WTERMSIG(ending);
}
