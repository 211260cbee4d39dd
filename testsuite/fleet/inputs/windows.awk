# Writes fleet/1 to fleet/1000: windows from the two weeks before `now`, of five versions of a
# program.  Function N has an edit in each version that divides N + 1, which adds a block before its
# calls.  Each version's build lacks other probes.
# Each window sees some of the contexts, and lists the functions that it did not see.

function below(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

function edits(number,    v, count) {
    for (v = 2; v <= version; v++)
        count += (number + 1) % v == 0
    return count
}

function visit(callers, number,    added, probe, counts, total, callee) {
    added = edits(number)
    seen[number]
    for (probe = 1; probe <= added + 3; probe++)
        total += counts[probe] = below(1000)
    print "[" callers "f" number "]:" total ":" counts[1] >file
    for (probe = 1; probe <= added + 3; probe++)
        if (probe == 1 || (number + probe + version) % 4)
            print " " probe ": " counts[probe] >file
    print " !CFGChecksum: " 100 * number + added >file
    print " # hotline 1: samples " 1 + below(9) >file
    print " # hotline 1: branch 1 " below(100) " " below(9) " 0 0 0" >file
    for (callee = 2 * number; callee <= 2 * number + 1 && callee <= FUNCTIONS; callee++)
        if (below(4))
            visit(below(5) ? callers "f" number ":" added + 2 + callee % 2 " @ " : "", callee)
}

BEGIN {
    FUNCTIONS = 23
    seed = 1
    for (window = 1; window <= 1000; window++) {
        file = "fleet/" window
        version = 1 + below(5)
        split("", seen)
        print "# hotline 1: total-samples 100" >file
        print "# hotline 1: binary 100 " version "b" >file
        print "# hotline 1: built " 1000 * version + below(100) >file
        printf "# hotline 1: recorded %.0f\n", now - below(14 * 86400) >file
        visit("", 1)
        for (number = 1; number <= FUNCTIONS; number++)
            if (number in seen)
                printf "# hotline 1: shapes 0001%s%04x%04x f%d\n",
                    substr("0102010201020102", 1, 4 * edits(number)), 32768 + 2 * number,
                    32769 + 2 * number, number >file
            else
                print "[f" number "]:0:0\n !CFGChecksum: 0" >file
        close(file)
    }
}
