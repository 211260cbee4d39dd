# Usage: awk -f beliefs.awk truth=1 FILE... truth=0 FILE...
#
# Compares the counts that a build went by (the plugin's beliefs=DIR) with the true ones, which are
# the inferred counts of a build with a flat exact profile of the same run.  Counts are summed over all
# inline instances and copies.  For each stage of the compiler, it prints four percentages:
#
#   blocks     the part of the block counts that is misplaced: 100 less the overlap of the two
#   branches   the part of the branches' true counts that the believed probabilities send the wrong way
#   reversed   the part of them at branches whose likeliest edge is believed to be another
#   phantom    the part of the believed counts that is on blocks, or calls, that never ran
#
# Only what the stage still has is compared.  An inline function is compiled in many files, and its
# first body counts.

/^[a-z]/ {
    stage = $1
    if (!((truth, $0) in file_of))
        file_of[truth, $0] = FILENAME
    skipped = file_of[truth, $0] != FILENAME || (truth && stage != "inferred")
    next
}

skipped { next }

truth {
    true_count[$1, $2, $3, $4] = $5
    if ($1 == "edge")
        ways[$2, $3]++
    next
}

# A call's probe tells whether it ran.  Its block is compared already.
$1 == "call" && stage == "inferred" { next }

($1, $2, $3, $4) in true_count { believed[stage, $1, $2, $3, $4] += $5 }

function add_totals(    key, field, count, branch) {
    for (key in believed) {
        split(key, field, SUBSEP)
        count = true_count[field[2], field[3], field[4], field[5]]
        if (field[2] == "edge") {
            branch = field[1] SUBSEP field[3] SUBSEP field[4]
            edges[branch]++
            believed_sum[branch] += believed[key]
            true_sum[branch] += count
            if (believed[key] > believed_max[branch]) {
                believed_max[branch] = believed[key]
                true_at_max[branch] = count
            }
            if (count > true_max[branch])
                true_max[branch] = count
        } else {
            believed_total[field[1]] += believed[key]
            true_total[field[1]] += count
            phantom[field[1]] += count ? 0 : believed[key]
        }
    }
}

function distance(a, b) {
    return (a > b ? a - b : b - a) / 2
}

function add_errors(    key, field, count, branch, stage) {
    for (key in believed) {
        split(key, field, SUBSEP)
        stage = field[1]
        count = true_count[field[2], field[3], field[4], field[5]]
        branch = stage SUBSEP field[3] SUBSEP field[4]
        if (field[2] != "edge")
            misplaced[stage] += distance(share(believed[key], believed_total[stage]), share(count, true_total[stage]))
        else if (edges[branch] > 1 && edges[branch] == ways[field[3], field[4]]) {
            branch_total[stage] += count
            astray[stage] += distance(share(believed[key], believed_sum[branch]) * true_sum[branch], count)
            reversed[stage] += true_at_max[branch] < 0.8 * true_max[branch] ? count : 0
        }
    }
}

function share(part, whole) {
    return whole ? part / whole : 0
}

END {
    add_totals()
    add_errors()
    split("inferred annotated decided inlined", stages)
    for (i = 1; i in stages; i++) {
        stage = stages[i]
        if (!believed_total[stage])
            continue
        printf "%s %.2f %.2f %.2f %.3f\n", stage, 100 * misplaced[stage],
               100 * share(astray[stage], branch_total[stage]),
               100 * share(reversed[stage], branch_total[stage]),
               100 * share(phantom[stage], believed_total[stage])
    }
}
