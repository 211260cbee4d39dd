# After statistics.awk: prints the percentage of its time that `sampled` saves `program`, the margins
# of a 95% interval for that mean and of a 95% prediction interval for one placement, and the gap from
# the latter to the range `low` to `high`.

END {
    compare(program, "sampled", "o2", "measure")
    saved = 100 * (1 - ratio)
    reach = 100 * ratio * margin * sqrt(placements[program, "sampled", "measure"] + 1)
    gap = low > saved + reach ? low - saved - reach : high < saved - reach ? saved - reach - high : 0
    printf "%.1f %.1f %.1f %.2f\n", saved, 100 * ratio * margin, reach, gap
}
