# Writes a text profile of an imaginary C++ program: functions `first` to `first + functions - 1`,
# with about 1 KB of records each.  What the program looks like depends on those numbers alone, and
# the counts on `seed`, so different seeds are different runs.  With `contexts=1` the profile is
# probe-based and context-sensitive; otherwise it is line-based and nested.

function pick(limit) {
    state = state * 16807 % 2147483647
    return state % limit
}

# In place of awk's own generator, which differs between gawk and mawk.
function chance() {
    noise = noise * 48271 % 2147483647
    return noise / 2147483647
}

function name(number) {
    return "_ZN7product11component" (10 + number % 89) "6Widget13operation" number "ERKSt6vectorIiE"
}

function other() {
    return name(first + pick(functions))
}

function body(indent, depth,    lines, offset, count) {
    heat = int(2 ^ (chance() * 18))
    for (lines = 2 + pick(depth ? 8 : 30); lines > 0; lines--) {
        offset += 1 + pick(2)
        count = int(heat * chance())
        if (!contexts && depth < 3 && pick(10) == 0) {
            print indent offset ": " other() ":" 5 * count
            body(indent " ", depth + 1)
        } else if (pick(7) == 0)
            print indent offset ": " count " " other() ":" count
        else
            print indent offset (contexts || pick(4) ? "" : "." (1 + pick(3))) ": " count
    }
}

BEGIN {
    noise = 1 + seed * 104729
    for (number = first; number < first + functions; number++) {
        state = 1 + number * 7919
        for (copies = contexts ? 1 + pick(4) : 1; copies > 0; copies--) {
            context = name(number)
            for (callers = contexts ? pick(5) : 0; callers > 0; callers--)
                context = other() ":" (1 + pick(20)) " @ " context
            print (contexts ? "[" context "]" : context) ":" int(chance() * 1e7) ":" int(chance() * 1e4)
            body(" ", contexts)
            if (contexts)
                printf " !CFGChecksum: 7205759%09d\n", number
        }
    }
}
