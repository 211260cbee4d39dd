/* The text of perf script.  The harness itself stands for the file that it calls "b". */
#include "harness.h"

#include "perf/import.h"

static void try_input(const struct hl_input *input)
{
    static struct hl_binary *binary;
    if (!binary)
        binary = hl_binary_open_alone("/proc/self/exe", &error);
    require(binary, "the harness cannot read itself");
    struct hl_recording recording = {0};
    struct hl_import_target target = {binary, hl_recording_object(&recording, "b", ""), "b"};
    struct hl_import import = {.targets = {&target, 1}};
    hl_perf_script_read(&import, input, &error);
    require(import.samples_inside <= import.samples, "more samples are inside than were read");
    hl_import_free(&import);
    hl_recording_free(&recording);
}
