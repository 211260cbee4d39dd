/* ldgen: reads the program and its traces, matches their names, orders, and writes the order. */
#include "options.h"
#include "order.h"
#include "summary.h"

#include "formats/traces_text.h"
#include "support/cli.h"

#include <stdlib.h>

static bool read_program(const struct options *options, struct program *program,
                         struct hl_error *error)
{
    if (options->sizes)
        return read_sizes(program, options->sizes, error);
    HL_EACH(path, options->inputs)
        if (!read_elf_file(program, *path, error))
            return false;
    if (program->definitions.count)
        return true;
    return hl_fail(error, "ldgen: the inputs define no functions%s",
                   program->bytecode_objects ? ": they hold only LTO bytecode" : "");
}

/* Leaves traces of units. */
static bool read_traces(const struct options *options, const struct program *program,
                        struct hl_traces *traces, struct hl_error *error)
{
    HL_EACH(path, options->traces)
        if (!hl_traces_load(traces, *path, error))
            return false;
    if (!traces->names.count)
        return hl_fail(error, "ldgen: the traces name no function");
    hl_traces_fold(traces);

    struct resolution resolution = resolve(program, &traces->names);
    resolve_traces(program, &resolution, traces);
    bool matched = report_matching(&resolution, "traced");
    resolution_free(&resolution);
    hl_names_free(&traces->names);
    if (!matched)
        return hl_fail(error, "ldgen: no traced name was found; are these the program's traces?");
    return traces->count || hl_fail(error, "ldgen: every trace of this program has weight 0");
}

static int run(const struct options *options)
{
    struct hl_error error;
    struct program program;
    struct hl_traces traces = {0};
    unit_list order = {0};
    program_init(&program);
    bool ok =
        read_program(options, &program, &error) && read_traces(options, &program, &traces, &error);
    if (ok) {
        order_by_traces(&program, &traces, &options->settings, &order);
        ok = write_order(&program, &order, options->format, options->output, &error);
    }
    if (ok) {
        report_order(&program, &order);
        report_pages(&program, &order, &traces, options->settings.page_size);
    }
    free(order.items);
    hl_traces_free(&traces);
    program_free(&program);
    return ok ? HL_EXIT_OK : hl_report(&error);
}

int main(int argc, char **argv)
{
    hl_program_name = "ldgen";
    struct options options;
    int status = parse_options(&options, argc, argv);
    if (status == OPTIONS_PARSED)
        status = run(&options);
    options_free(&options);
    return status;
}
