/* Temporal traces. */
#include "harness.h"

#include "formats/traces_text.h"

static void try_input(const struct hl_input *input)
{
    struct hl_traces traces = {0};
    hl_traces_detect(input);
    if (hl_traces_read(&traces, input, &error)) {
        hl_traces_sample(&traces, 2);
        hl_traces_save(&traces, "/dev/null", &error);
    }
    hl_traces_free(&traces);
}
