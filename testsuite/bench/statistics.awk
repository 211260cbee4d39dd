# Reads the file `sets` and then the benchmark's results, for table.awk and goals.awk.
#
# A result is a line of: program, variant, figure, value and, for a time, the placement.  The figure
# of a time is its mode.  All variants of a program are timed together, so the ratio of two is taken
# round by round.  Its logarithms are averaged for each placement, and the placements are then the
# independent observations of a 95% interval by Student's t.

function remember(kind, name) {
    if (!((kind, name) in known)) {
        known[kind, name]
        names[kind, ++count[kind]] = name
    }
}

function has(program, variant, figure) {
    return (program, variant, figure) in placements
}

function mean_logarithm(program, variant, figure, placement,    key) {
    key = program SUBSEP variant SUBSEP figure SUBSEP placement
    return logarithms[key] / rounds[key]
}

function absolute(program, variant, figure,    n, i, sum) {
    n = placements[program, variant, figure]
    for (i = 0; i < n; i++)
        sum += mean_logarithm(program, variant, figure, i)
    return exp(sum / n)
}

# Sets `ratio` of the variant to its peer, and `margin`, half the interval's width as a fraction.
function compare(program, variant, peer, figure,    n, i, difference, sum, squares, t) {
    n = placements[program, variant, figure]
    for (i = 0; i < n; i++) {
        difference = mean_logarithm(program, variant, figure, i)
        difference -= mean_logarithm(program, peer, figure, i)
        sum += difference
        squares += difference ^ 2
    }
    split("12.71 4.30 3.18 2.78 2.57 2.45 2.36", t) # for 1 to 7 degrees of freedom
    ratio = exp(sum / n)
    margin = n > 1 && squares > sum ^ 2 / n ? t[n - 1] * sqrt((squares - sum ^ 2 / n) / (n - 1) / n) : 0
}

# The same for the geometric mean over a set, or "all".  Returns its number of programs.
function compare_set(set, variant, peer, figure,    i, program, n, sum, squares) {
    for (i = 1; i <= count["program"]; i++) {
        program = names["program", i]
        if ((set == "all" || set == set_of[program]) && has(program, variant, figure) &&
            has(program, peer, figure)) {
            compare(program, variant, peer, figure)
            n++
            sum += log(ratio)
            squares += margin ^ 2
        }
    }
    if (n) {
        ratio = exp(sum / n)
        margin = sqrt(squares) / n
    }
    return n
}

NR == FNR {
    if (/^[a-z]/) {
        remember("set", $1)
        for (field = 2; field <= NF; field++)
            set_of[$field] = $1
    }
    next
}

{
    remember("program", $1)
    remember("variant", $2)
    remember("figure", $3)
    if (!rounds[$1, $2, $3, $5 + 0]++)
        placements[$1, $2, $3]++
    logarithms[$1, $2, $3, $5 + 0] += log($4)
}
