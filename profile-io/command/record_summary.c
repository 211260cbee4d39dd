#include "command/record_summary.h"

#include "analysis/convergence.h"
#include "cli/cli.h"
#include "command/running_losses.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define USE_INSTRUMENT "a build with $(hotline flags instrument) needs no sampling"

/* Anything rarer goes unmentioned. */
static const double notable_percent = 1;

/* A program that has had this many ticks' worth of time, and no tick, was not just unlucky. */
enum { TICKS_EXPECTED = 8 };

enum { FEW_SAMPLES = 50 };
static const double overspent = 1.25;

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

/* ---- The summary ---- */

static void report_threads(const struct hl_tick_totals *agents)
{
    if (agents->unwilling)
        hl_note("left out %" PRIu64
                " thread%s that blocked even the C library's own signals, or had "
                "a signal stack of under 8 KB",
                agents->unwilling, plural(agents->unwilling));
    if (agents->real_time)
        hl_note("left out %" PRIu64
                " tick%s of real-time threads, which cannot be held without harm",
                agents->real_time, plural(agents->real_time));
    if (agents->without_timer)
        hl_note("left out %" PRIu64 " thread%s that could have no timer; raise ulimit -i or -v",
                agents->without_timer, plural(agents->without_timer));
}

static void report_cost(const struct sampled_run *run)
{
    const struct hl_sampling_counts *counts = &run->sampling.counts;
    uint64_t ticks = 0, short_ones = 0;
    size_t steps = 0;
    for (size_t i = 0; i < HL_HOLD_STEPS; i++)
        ticks += counts->agents.holds[i];
    while (steps < HL_HOLD_STEPS && percent(short_ones, ticks) < 99)
        short_ones += counts->agents.holds[steps++];
    hl_note("sampling cost %.2f%% of the program's %.2f s of CPU time; 99%% of the ticks held a "
            "thread for %s %zu microseconds",
            100 * run->cost / run->program_time, run->program_time / 1e9,
            steps < HL_HOLD_STEPS ? "under" : "a time that may exceed",
            (steps - (steps == HL_HOLD_STEPS)) * HL_HOLD_STEP / 1000);
    if (run->cost > overspent * run->sampling.share * run->program_time &&
        counts->samples >= FEW_SAMPLES)
        hl_note(
            "that is more than --overhead, because of reading the files and entering %zu program%s",
            run->sampling.follower.channels, plural(run->sampling.follower.channels));
    uint64_t missed = ticks > counts->samples ? ticks - counts->samples : 0;
    if (percent(missed, ticks) >= 10 * notable_percent)
        hl_note("%.0f%% of the ticks were missed: the recorder could not get to them in time",
                percent(missed, ticks));
}

static void report_early_ends(const struct hl_sampling_counts *counts)
{
    char *list = NULL;
    for (enum hl_burst_end end = HL_END_COMPLETE + 1; end < HL_BURST_ENDS; end++) {
        if (!counts->ends[end])
            continue;
        char *longer = hl_format("%s%s%" PRIu64 " %s", list ? list : "", list ? ", " : "",
                                 counts->ends[end], hl_burst_end_phrase(end));
        free(list);
        list = longer;
    }
    double early = percent(counts->samples - counts->ends[HL_END_COMPLETE], counts->samples);
    if (early >= notable_percent)
        hl_note("%.0f%% of the bursts ended early: %s", early, list);
    free(list);
}

/* Below some dozens of samples, the estimate is itself mostly noise. */
static void report_length(const struct hl_recording *recording, uint64_t samples)
{
    struct hl_convergence convergence = hl_convergence_of(recording);
    if (samples < FEW_SAMPLES)
        hl_note("the recording is far too short: record for longer, or use --repeat or --append");
    else if (convergence.factor > 1)
        hl_note("the recording is too short: it agrees with an endless one by about %.0f%%; for "
                "%.0f%%, make it %.*f times as long",
                floor(100 * convergence.overlap), 100 * HL_GOOD_OVERLAP, convergence.factor < 10,
                ceil(10 * convergence.factor) / 10);
    else
        hl_note("the recording is long enough: it agrees with an endless one by about %.0f%%",
                floor(100 * convergence.overlap));
}

/* Scripts look for the number of samples in the last line. */
void summarise(const struct sampled_run *run, const struct hl_conversion_counts *counts,
               const char *kind)
{
    const struct hl_sampling *sampling = &run->sampling;
    uint64_t samples = sampling->counts.samples;
    if (counts && counts->conflicts)
        hl_note("%" PRIu64 " records left out: a busier file has other functions of their names",
                counts->conflicts);
    report_losses(&sampling->follower);
    report_threads(&sampling->counts.agents);
    report_cost(run);
    report_early_ends(&sampling->counts);
    report_length(&sampling->recording, samples);
    if (!counts) {
        hl_note("%" PRIu64 " sample%s, for hotline convert", samples, plural(samples));
        return;
    }
    char *reasons = hl_drop_reasons(counts);
    hl_note("%" PRIu64 " sample%s; of their %" PRIu64 " branches in %s, %" PRIu64
            " mapped and %" PRIu64 " dropped%s",
            samples, plural(samples), counts->read, kind, counts->mapped, counts->dropped, reasons);
    free(reasons);
}

/* ---- No samples ---- */

/* The caller frees the result. */
static char *why_no_records(const struct sampled_run *run)
{
    const struct hl_sampling *sampling = &run->sampling;
    const struct hl_sampling_counts *counts = &sampling->counts;
    const char *loss = first_cause_among(&sampling->follower.losses);
    double enough =
        TICKS_EXPECTED * sampling->budget.kernel_tick / hl_budget_chance(&sampling->budget);
    bool has_joined = hl_follower_joins(&sampling->follower);
    if (loss)
        return hl_format("%s; " USE_INSTRUMENT, loss);
    if (!sampling->recording.count && sampling->follower.images.count)
        return hl_format("nothing that ran can be profiled; build it with $(hotline flags probes), "
                         "$(hotline flags instrument) or -g");
    if (counts->samples >= TICKS_EXPECTED)
        return hl_format("all of them fell in other code than the files that can be profiled");
    if (counts->agents.unwilling || counts->agents.without_timer || counts->agents.real_time)
        return hl_format("its threads could have no ticks; " USE_INSTRUMENT);
    if (counts->agents.ticks >= TICKS_EXPECTED)
        return hl_format("the recorder missed %" PRIu64
                         " ticks, as the machine is too busy; a higher "
                         "--overhead makes threads wait longer for it",
                         counts->agents.ticks - counts->samples);
    if (run->program_time < enough && has_joined)
        return hl_format("it was idle, and used %.0f ms of CPU time; record it under load",
                         run->program_time / 1e6);
    if (run->program_time < enough)
        return hl_format("the program ran too briefly, for %.0f ms of CPU time; run it longer, "
                         "--repeat it, or build it with $(hotline flags instrument)",
                         run->program_time / 1e6);
    if (!counts->agents.threads && has_joined && !sampling->follower.channels)
        return hl_explain_loss(HL_LOSS_NO_MOMENT, 0);
    return hl_format("it used %.0f ms of CPU time, but the kernel's ticks hardly ever found it in "
                     "user code; " USE_INSTRUMENT,
                     run->program_time / 1e6);
}

bool explain_no_records(struct sampled_run *run)
{
    struct hl_error *error = &run->running->error;
    const struct hl_sampling *sampling = &run->sampling;
    const char *refusal = *run->why_not_sampled.message ? run->why_not_sampled.message
                          : sampling->follower.channels
                              ? NULL
                              : first_cause_among(&sampling->follower.losses);
    if (refusal)
        return hl_fail(error, "%s: cannot sample: %s; " USE_INSTRUMENT, run->subject, refusal);
    report_losses(&sampling->follower);
    report_threads(&sampling->counts.agents);
    char *reason = why_no_records(run);
    hl_fail(error, "%s: %" PRIu64 " sample%s taken, 0 mapped: %s", run->subject,
            sampling->counts.samples, plural(sampling->counts.samples), reason);
    free(reason);
    return false;
}
