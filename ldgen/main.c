/* ldgen writes a function order for each link of a program.  It reads the modules (read_*.c), loads
   traces and a profile and resolves their names (load.c, resolve.c), finds the hot code (weigh.c,
   hot.c), orders each module's code and data (layout.c, order_*.c), and writes the orders in the
   linker's format (write.c). */
#include "evaluate.h"
#include "hot.h"
#include "load.h"
#include "order.h"
#include "summary.h"

#include "cli/cli.h"
#include "cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct job {
    const struct options *options;
    struct modules modules;
    struct call_graph graph;
    struct loaded_traces traces, held_out;
    struct weights weights; /* without counts if there is no profile */
    struct layout *layouts; /* by module */
    struct hl_error error;
};

/* If there are several modules, a message about one of them starts with the name of its output.
   NULL ends that. */
static void speak_of(const struct job *job, const struct link *link)
{
    hl_program_name = link && job->modules.count > 1 ? link->title : "ldgen";
}

static bool read_module(struct job *job, const struct link *link, struct program *program)
{
    const struct options *options = job->options;
    program->wants_data = options->order_data && options->format != FORMAT_SYMBOLS;
    program->wants_contents = options->compress;
    program->wants_calls = options->profile || job->modules.count > 1;
    HL_EACH(folder, options->library_folders)
        *HL_PUSH(program->library_folders) = *folder;
    if (options->sizes)
        return read_sizes(program, options->sizes, &job->error);
    HL_EACH(path, link->inputs) {
        hl_progress("reading", path - link->inputs.items, link->inputs.count);
        if (!read_input(program, *path, link->inputs.count == 1, &job->error))
            return false;
    }
    if (options->output_folder && program->objects.count)
        return hl_fail(&job->error,
                       "%s: --output-dir takes linked binaries; give objects with --module",
                       link->inputs.items[0]);
    report_inputs(program, job->modules.count == 1);
    return program->definitions.count ||
           hl_fail(&job->error, "%s: the inputs define no functions", hl_program_name);
}

static bool read_modules(struct job *job)
{
    for (size_t i = 0; i < job->modules.count; i++) {
        speak_of(job, &job->options->links.items[i]);
        bool ok = read_module(job, &job->options->links.items[i], &job->modules.items[i].program);
        speak_of(job, NULL);
        if (!ok)
            return false;
    }
    modules_join(&job->modules);
    if (job->modules.items[0].program.wants_calls)
        job->graph = call_graph_of(&job->modules);
    return true;
}

static bool read_traces_and_profile(struct job *job)
{
    const struct options *options = job->options;
    return load_traces(options, &options->traces, "traced", &job->modules, &job->graph,
                       &job->traces, &job->error) &&
           load_traces(options, &options->held_out, "held-out", &job->modules, &job->graph,
                       &job->held_out, &job->error) &&
           (!options->profile ||
            load_profile(options->profile, &job->modules, &job->graph, &job->weights, &job->error));
}

/* Fills in the hot and the warm units of the whole, each in their order. */
static void order_by_profile(const struct job *job, unit_list *hot, unit_list *warm)
{
    const struct program *whole = job->modules.whole;
    *hot = hottest_units(whole, &job->weights, job->options->hot_percent);
    bool *placed = program_membership(whole, hot);
    for (size_t i = 0; i < job->modules.count; i++)
        HL_EACH(trace, job->traces.by_module[i])
            HL_EACH(unit, trace->functions)
                placed[job->modules.items[i].first_unit + *unit] = true;
    for (size_t unit = 0; unit < whole->units.count; unit++)
        if (job->weights.counts[unit] > 0 && !placed[unit])
            *HL_PUSH(*warm) = unit;
    free(placed);
    order_by_calls(whole, &job->weights, hot);
    order_by_calls(whole, &job->weights, warm);
}

static bool order(struct job *job)
{
    const struct options *options = job->options;
    unit_list hot = {0}, warm = {0};
    size_t ordered = 0;
    hl_progress_step("ordering");
    if (options->profile)
        order_by_profile(job, &hot, &warm);
    for (size_t i = 0; i < job->modules.count; i++) {
        const struct module *module = &job->modules.items[i];
        struct layout_plan plan = {.traces = &job->traces.by_module[i],
                                   .keeps_trace_order = job->traces.is_one_order,
                                   .hot = module_select(module, hot.items, hot.count),
                                   .warm = module_select(module, warm.items, warm.count),
                                   .has_hot_code = hot.count,
                                   .huge_pages =
                                       options->huge_pages || options->links.items[i].huge_pages,
                                   .compress = options->compress,
                                   .format = options->format,
                                   .settings = &options->settings};
        job->layouts[i] = lay_out(&module->program, &plan);
        ordered += job->layouts[i].code.count;
        free(plan.hot.items);
        free(plan.warm.items);
    }
    free(hot.items);
    free(warm.items);
    return ordered || hl_fail(&job->error, "ldgen: nothing to order: no function here has a count");
}

/* No file is replaced before all have been written, so that the orders stay those of one run. */
static bool write_orders(struct job *job)
{
    const struct options *options = job->options;
    if (options->output_folder && mkdir(options->output_folder, ACCESSPERMS) != 0 &&
        errno != EEXIST)
        return hl_fail_errno(&job->error, "cannot make %s", options->output_folder);
    struct hl_output *outputs = HL_NEW(struct hl_output, job->modules.count);
    size_t written = 0;
    while (written < job->modules.count &&
           write_layout(&job->modules.items[written].program, &job->layouts[written],
                        options->format, options->links.items[written].output, &outputs[written],
                        &job->error))
        written++;
    bool ok = written == job->modules.count;
    for (size_t i = 0; i < written; i++)
        if (ok)
            ok = hl_output_commit(&outputs[i], &job->error);
        else
            hl_output_discard(&outputs[i]);
    free(outputs);
    return ok;
}

static void report_module(const struct job *job, size_t number)
{
    const struct options *options = job->options;
    const struct module *module = &job->modules.items[number];
    const struct layout *layout = &job->layouts[number];
    const struct hl_traces *traces = &job->traces.by_module[number];
    uint64_t page_size = options->settings.page_size;
    speak_of(job, &options->links.items[number]);
    report_layout(&module->program, layout, options->format);
    if (traces->count)
        report_pages(&module->program, layout, traces, page_size);
    if (job->weights.total > 0)
        report_hot_pages(&job->modules, module, layout, &job->weights,
                         options->hot_percent > 0 ? options->hot_percent : DEFAULT_HOT_PERCENT,
                         page_size);
    speak_of(job, NULL);
    if (!options->evaluate)
        return;

    if (job->modules.count > 1)
        printf("%s%s:\n", number ? "\n" : "", options->links.items[number].output);
    if (options->held_out.count)
        traces = &job->held_out.by_module[number];
    if (traces->count)
        print_trace_table(&module->program, layout, traces, page_size);
    if (traces->count && job->weights.total > 0)
        putchar('\n');
    if (job->weights.total > 0)
        print_count_table(&job->modules, module, layout, &job->weights, page_size);
}

static int run(const struct options *options)
{
    struct job job = {.options = options, .layouts = HL_NEW(struct layout, options->links.count)};
    modules_init(&job.modules, options->links.count);
    bool ok = read_modules(&job) && read_traces_and_profile(&job) && order(&job);
    hl_progress_erase();
    ok = ok && (!options->links.items[0].output || write_orders(&job));
    for (size_t i = 0; i < job.modules.count; i++) {
        if (ok)
            report_module(&job, i);
        layout_free(&job.layouts[i]);
    }
    free(job.layouts);
    weights_free(&job.weights);
    loaded_traces_free(&job.held_out);
    loaded_traces_free(&job.traces);
    call_graph_free(&job.graph);
    modules_free(&job.modules);
    return ok ? HL_EXIT_OK : hl_report(&job.error);
}

int main(int argc, char **argv)
{
    hl_program_name = "ldgen";
    struct options options;
    int status = parse_options(&options, argc, argv);
    if (status == OPTIONS_PARSED)
        status = run(&options);
    options_free(&options);
    if (status == HL_EXIT_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        hl_note("cannot write to standard output");
        return HL_EXIT_FAILURE;
    }
    return status;
}
