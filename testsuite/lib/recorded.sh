# shellcheck shell=bash
# Reads the text profiles and traces that `hotline record` and `hotline trace` wrote.

mkdir .git # the source root, which names static functions

# record_of FILE FUNCTION: its header and lines, with those of its inlined copies added in.
record_of() {
    hotline merge --flatten -o - "$1" | awk -v start="$2:" '/^[^ ]/ { inside = index($0, start) == 1 } inside'
}

# entries FILE FUNCTION: its head count.
entries() {
    record_of "$1" "$2" | awk -F: 'NR == 1 { print $NF }'
}

# calls FILE FUNCTION: its call targets with their counts, sorted, on one line.
calls() {
    record_of "$1" "$2" | awk '/^ [0-9]/ { for (i = 3; i <= NF; i++) print $i }' | LC_ALL=C sort | xargs
}

# traces FILE: "WEIGHT NAME NAME..." for each trace, sorted.
traces() {
    grep -v '^[#:]' "$1" | awk '
        NR == 1 { last = 2 + 2 * $1 }
        NR > 2 && NR <= last { if (NR % 2) weight = $1; else { sub(/,$/, ""); gsub(/,/, " "); print weight, $0 } }' |
        LC_ALL=C sort
}
