/* Writes how much of the profile matches a binary, as JSON:

       {checksums, states: one of `letters` for each of the profile's functions} */
#include "report/sections.h"

#include "convert/binary_match.h"

#include <stdlib.h>

static const char letters[] = {[HL_FUNCTION_MISSING] = 'n',
                               [HL_FUNCTION_AMBIGUOUS] = 'a',
                               [HL_FUNCTION_STALE] = 's',
                               [HL_FUNCTION_MATCHED] = 'm'};

void hl_report_match(struct hl_report_writer *writer, struct hl_report_binary *binary)
{
    const struct hl_profile *profile = writer->inputs->profile;
    struct hl_function_match *matches =
        hl_match_binary(profile, &binary->map, writer->inputs->remarks);
    fprintf(writer->stream, "{\"checksums\":%d,\"states\":\"",
            hl_can_compare_checksums(profile, &binary->map));
    HL_EACH(function, writer->functions) {
        enum hl_function_state state = matches[hl_name_number(function->name)].state;
        binary->profiled_functions += state > HL_FUNCTION_AMBIGUOUS;
        putc(letters[state], writer->stream);
    }
    fputs("\"}", writer->stream);
    free(matches);
}
