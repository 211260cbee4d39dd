# Given `objdump -t` of a binary and then a list of symbols, fails unless they lie in .text.ordered
# in that order.  A name that several static functions share cannot be judged, and is passed over.

NR == FNR {
    if (match($0, / F \.text[^\t]*\t/)) {
        definitions[$NF]++
        section[$NF] = substr($0, RSTART + 3, RLENGTH - 4)
        address[$NF] = "x" $1 # of fixed width, so it compares as text
    }
    next
}

definitions[$1] != 1 { next }

section[$1] != ".text.ordered" || address[$1] < previous {
    print $1 " is out of place, in " section[$1] > "/dev/stderr"
    misplaced++
    next
}

{
    previous = address[$1]
    placed++
}

END {
    printf "%d of %d listed functions lie in the script's order\n", placed, FNR
    exit misplaced || !placed
}
