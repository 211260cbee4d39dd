# shellcheck shell=bash
# For tests that write a probe-based profile by hand.  They compile with -fdump-tree-all first.

# checksum_of FUNCTION, and probe_of FUNCTION 'PATTERN': read from the plugin's dump.
checksum_of() {
    sed -n "s/^\(.*;\)\{0,1\}$1: .* checksum //p" ./*.hotline_outline
}

probe_of() {
    sed -n "/^\(.*;\)\{0,1\}$1: .* checksum/,/^\$/s/^  probe \([0-9]*\): $2.*/\1/p" ./*.hotline_outline
}
