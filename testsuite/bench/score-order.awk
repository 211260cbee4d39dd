# The page model once more, apart from ldgen's, so that ldgen does not mark its own work.
#
#   awk -f score-order.awk SIZES ORDER TRACES
#
# Prints the pages touched at the end of a run, and on average during it, at 4 KiB and at 64 KiB.

function place(name) {
    if (!(name in size) || name in start)
        return
    address += (alignment[name] - address % alignment[name]) % alignment[name]
    start[name] = address
    address += size[name]
}

function replay(count, page_size,    i, name, page, pages, steps, area, touched, called) {
    for (i = 1; i <= count; i++) {
        name = names[i]
        if (!(name in start) || called[name]++)
            continue
        for (page = int(start[name] / page_size); page * page_size < start[name] + size[name]; page++)
            pages += !touched[page]++
        area += pages
        steps++
    }
    ends[page_size] += weight * pages
    areas[page_size] += weight * area / steps
}

BEGIN { FS = "\t" }
/^#/ || /^$/ { next }

FILENAME == ARGV[1] {
    listed[++listed_count] = $1
    size[$1] = $2 > 0 ? $2 : 1
    alignment[$1] = $3 > 0 ? $3 : 1
}

FILENAME == ARGV[2] { place($0) }

FILENAME == ARGV[3] && !/^:/ {
    if (++line == 1) {
        stored = $0
        for (i = 1; i <= listed_count; i++)
            place(listed[i])
    } else if (line > 2 + 2 * stored) {
        exit
    } else if (line % 2) {
        total += weight = $0
    } else if (line > 2) {
        count = split($0, names, ",")
        replay(count, 4096)
        replay(count, 65536)
    }
}

END {
    printf "%.2f %.2f %.2f %.2f\n", ends[4096] / total, areas[4096] / total,
        ends[65536] / total, areas[65536] / total
}
