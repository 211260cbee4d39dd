# After statistics.awk: compares the results with the project's goals, and fails if one is missed.
# A goal that was not measured on all of its programs counts as missed.  The goal for the time of a
# build is in checks/build-time.sh, since that has to be measured in turns.

function verdict(what, found, met) {
    printf "| %s | %s | %s |\n", what, found, met ? "Met" : "MISSED"
    missed += !met
}

function describe(variant, peer, figure, limit) {
    return sprintf("%s of `%s` at most %.2f of `%s`", titles[figure], variant, limit, peer)
}

function size_of(set,    program, n) {
    for (program in set_of)
        n += set == "all" || set == set_of[program]
    return n
}

# With `beyond_interval`, a mean that cannot be told from the limit meets it.
function on_average(set, variant, peer, figure, limit, beyond_interval,    what) {
    what = describe(variant, peer, figure, limit) (set == "all" ? ", on all programs" : ", on the " set " set")
    if (size_of(set) && compare_set(set, variant, peer, figure) == size_of(set))
        verdict(what, sprintf(margin ? "%.3f ±%.3f" : "%.3f", ratio, margin * ratio),
                ratio * (beyond_interval ? 1 - margin : 1) <= limit)
    else
        verdict(what, "Not measured", 0)
}

function on_each(variant, peer, figure, limit,    what, i, program, losses) {
    what = describe(variant, peer, figure, limit) ", on each program"
    if (compare_set("all", variant, peer, figure) < size_of("all"))
        return verdict(what, "Not measured", 0)
    for (i = 1; i <= count["program"]; i++) {
        program = names["program", i]
        compare(program, variant, peer, figure)
        if (ratio * (1 - margin) > limit)
            losses = losses sprintf("%s%s %.3f", losses ? ", " : "", program, ratio)
    }
    verdict(what, losses ? losses : "None beyond its interval", !losses)
}

function judge_build(sampled, gcov) {
    on_average("test", sampled, gcov, "measure", 0.95)
    on_average("all", sampled, gcov, "measure", 0.95)
    on_each(sampled, "o2", "measure", 1.01)
    on_each(sampled, gcov, "measure", 1.02)
    on_each(sampled, "o2", "untrained", 1.02)
    on_average("all", sampled, "o2", "text", 1.10)
}

function judge_lead_over(peer) {
    on_average("test", "sampled", peer, "measure", 0.98)
    on_average("all", "sampled", peer, "measure", 0.98)
}

END {
    titles["measure"] = "Time"
    titles["untrained"] = "Untrained time"
    titles["text"] = "Text"
    print "\n| Goal | Found | |\n|---|---|---|"
    judge_build("sampled", "gcov")
    judge_build("sampled+lto", "gcov+lto")
    judge_lead_over("gcov+tuned")
    judge_lead_over("clang")
    on_average("all", "exact", "sampled", "measure", 1, 1)
    on_average("all", "sampled+size", "gcov", "text", 1)
    exit missed > 0
}
