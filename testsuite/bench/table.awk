# After statistics.awk: prints a Markdown table for each figure, with a row for each program and a
# column for each variant.  The first variant's figure is absolute, and the others are ratios to it.

function describe(figure, title, unit, format) {
    titles[figure] = title
    units[figure] = unit
    formats[figure] = format
}

function cell(figure) {
    return figure ~ /^(text|build)$/ ? sprintf("%.2f", ratio) : \
           sprintf(margin ? "%.3f ±%.3f" : "%.3f", ratio, margin * ratio)
}

function print_head(figure,    i, rule) {
    printf "| %s |", titles[figure]
    for (i = 1; i <= count["variant"]; i++) {
        printf " `%s` |", names["variant", i]
        rule = rule "---|"
    }
    print "\n|---|" rule
}

function print_program(program, figure,    i) {
    printf "| %s | " formats[figure] " |", program, absolute(program, baseline, figure) / units[figure]
    for (i = 2; i <= count["variant"]; i++) {
        compare(program, names["variant", i], baseline, figure)
        printf " %s |", cell(figure)
    }
    print ""
}

function print_mean(set, title, figure,    i) {
    printf "| **%s** | |", title
    for (i = 2; i <= count["variant"]; i++) {
        compare_set(set, names["variant", i], baseline, figure)
        printf " **%s** |", cell(figure)
    }
    print ""
}

function print_table(figure,    s, p, set, members, sets_shown) {
    print_head(figure)
    for (s = 1; s <= count["set"]; s++) {
        set = names["set", s]
        members = compare_set(set, baseline, baseline, figure)
        sets_shown += members > 0
        for (p = 1; p <= count["program"]; p++)
            if (set_of[names["program", p]] == set)
                print_program(names["program", p], figure)
        if (members > 1)
            print_mean(set, set " set", figure)
    }
    if (sets_shown > 1)
        print_mean("all", "all", figure)
}

END {
    describe("measure", "Time", 1, "%.2f s")
    describe("untrained", "Time, untrained", 1, "%.2f s")
    describe("text", "Text", 1024, "%.0f KiB")
    describe("build", "Build CPU", 1, "%.0f s")
    describe("instructions", "Instructions", 1e9, "%.2f G")
    describe("mispredictions", "Mispredictions", 1e6, "%.1f M")
    baseline = names["variant", 1]
    for (f = 1; f <= count["figure"]; f++) {
        printf "%s", (f > 1 ? "\n" : "")
        print_table(names["figure", f])
    }
}
