# Turns the benchmark's results into a Markdown table, with geometric means over the programs.
# Fields: program, variant, three quartiles of the time ratio, seconds, text bytes, build seconds,
# instructions or "-".  Each program's first line is its baseline.

function add(column, ratio) {
    logarithms[$2, column] += log(ratio)
    return ratio
}

function mean(variant, column) {
    return exp(logarithms[variant, column] / programs)
}

BEGIN {
    print "| Program | Build | Time [quartiles] | Instructions | Text | Build CPU |"
    print "|---|---|---|---|---|---|"
}

$1 != program {
    program = $1
    programs++
    text = $7
    build = $8
    instructions = $9
    counted = $9 != "-"
    variants = 0
    printf "| %s | %s | %.2f s | %s | %.0f KiB | %.0f s |\n", $1, $2, $6,
           counted ? sprintf("%.2f G", $9 / 1e9) : "", $7 / 1024, $8
    next
}

{
    variant[++variants] = $2
    printf "| | %s | %.3f [%.3f, %.3f] | %s | %.2f | %.2f |\n", $2, add("time", $4), $3, $5,
           counted ? sprintf("%.3f", add("instructions", $9 / instructions)) : "",
           add("text", $7 / text), add("build", $8 / build)
}

END {
    for (i = 1; programs > 1 && i <= variants; i++)
        printf "| %s | %s | %.3f | %s | %.2f | %.2f |\n", i == 1 ? "geometric mean" : "",
               variant[i], mean(variant[i], "time"),
               counted ? sprintf("%.3f", mean(variant[i], "instructions")) : "",
               mean(variant[i], "text"), mean(variant[i], "build")
}
