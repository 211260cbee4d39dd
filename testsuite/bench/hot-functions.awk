# Lists, hottest first, the functions that make up 99% of the samples in a text profile.

/^[^ #].*:[0-9]+:[0-9]+$/ {
    fields = split($0, field, ":")
    samples = field[fields - 1]
    sub(/\]?:[0-9]+:[0-9]+$/, "")
    sub(/^\[|.* @ /, "")
    sub(/.*;/, "")
    samples_of[$0] += samples
    total += samples
}

END {
    for (covered = 0; covered < 0.99 * total; covered += most) {
        most = -1
        for (name in samples_of)
            if (samples_of[name] > most || (samples_of[name] == most && name < hottest))
                most = samples_of[hottest = name]
        print hottest
        delete samples_of[hottest]
    }
}
