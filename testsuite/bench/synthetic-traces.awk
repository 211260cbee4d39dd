# Makes up a program and its traces, the same on every machine.
#
#   awk -f synthetic-traces.awk -v functions=N -v traces=N -v calls=N -v sizes=FILE >TRACES
#
# Functions come in features of about 25, scattered through the program.  A run calls `calls`
# functions: the features of start-up, most of those of its scenario, and others by chance.

function random(limit) {
    seed = seed * 48271 % 2147483647
    return seed % limit
}

function call(feature,    i, f) {
    if (ran[feature] == trace)
        return
    ran[feature] = trace
    for (i = 0; i < SPAN && called < calls; i++)
        if (random(10)) {
            f = (feature * SPAN + i) * 7919 % functions
            printf "function_%d,", f
            traced[f]
            called++
        }
}

BEGIN {
    SPAN = 25
    SCENARIOS = 8
    seed = 1
    features = int(functions / SPAN)
    per_run = int(calls / SPAN)
    for (f = 0; f < functions; f++)
        printf "function_%d\t%d\t16\n", f, 8 + random(2 ^ (4 + random(8))) >sizes

    printf ":ir\n:temporal_prof_traces\n%d\n%d\n", traces, traces
    for (trace = 1; trace <= traces; trace++) {
        scenario = trace % SCENARIOS
        printf "# label: scenario%d\n%d\n", scenario, 1 + scenario
        called = 0
        for (feature = 0; feature < per_run / 10; feature++)
            call(feature)
        for (step = 0; called < calls; step++)
            call(random(2) ? (int(per_run * (0.1 + scenario / 2)) + int(step / 2)) % features \
                           : random(features))
        print ""
    }
    # llvm-profdata needs a counter record for each name.
    for (f = 0; f < functions; f++)
        if (f in traced)
            printf "\nfunction_%d\n0\n1\n1\n", f
}
