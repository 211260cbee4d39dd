# Reads lines of a placement, and the seconds of each of `names` in one round.  The first is the
# baseline and the second the reference.  Prints their times, and how much of the reference's gain each
# other keeps.  As in statistics.awk, the placements are the observations of each 95% interval.

# Sets `ratio` of the two columns' times, and `margin`, half its interval's width.
function compare(column, peer,    p, value, sum, squares, t) {
    for (p in rounds) {
        value = (logarithms[p, column] - logarithms[p, peer]) / rounds[p]
        sum += value
        squares += value ^ 2
    }
    split("12.71 4.30 3.18 2.78 2.57 2.45 2.36", t) # for 1 to 7 degrees of freedom
    ratio = exp(sum / n)
    margin = n > 1 ? ratio * t[n - 1] * sqrt((squares - sum ^ 2 / n) / (n - 1) / n) : 0
}

{
    n += !rounds[$1]++
    for (field = 2; field <= NF; field++)
        logarithms[$1, field - 1] += log($field)
}

END {
    count = split(names, name)
    for (column = 2; column <= count; column++) {
        compare(column, 1)
        gain[column] = 1 - ratio
        printf "time of %s over that of %s: %.3f +- %.3f\n", name[column], name[1], ratio, margin
    }
    for (column = 3; column <= count; column++) {
        compare(column, 2)
        if (gain[2] > 0)
            printf "%s keeps %.0f%% +- %.0f of the gain of %s\n", name[column],
                100 * gain[column] / gain[2], 100 * margin * (1 - gain[2]) / gain[2], name[2]
        else
            printf "%s keeps 0%%, as %s gains nothing\n", name[column], name[2]
    }
}
