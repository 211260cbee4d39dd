#!/bin/bash
# Usage: order.sh FOLDER [LDGEN-OPTION...]
# Compares ldgen with `llvm-profdata order` on runs that neither has seen.  Each sub-folder of FOLDER
# is a program: sizes.tsv, train.proftext, test.proftext and perhaps LLVM's order as llvm.order, each
# plain or as .zst.

# shellcheck source=order-lib.sh
source "$(dirname "$0")/order-lib.sh"
[[ -d ${1:-} ]] || die "usage: order.sh FOLDER [LDGEN-OPTION...]"

for set in "$1"/*/; do
    name=$(basename "$set")
    unpack "$set" "$SCRATCH/$name"
    (
        cd "$SCRATCH/$name"
        read -r ours _ < <(measure ldgen "${@:2}" --traces train.proftext --sizes sizes.tsv \
            --format symbols -o ldgen.order)
        read -r theirs _ < <(measure "$PROFDATA" order train.proftext -o fresh.order)
        [[ -f llvm.order ]] || mv fresh.order llvm.order
        : >original.order
        for order in original llvm ldgen; do
            echo "$order $(score sizes.tsv $order.order test.proftext)"
        done >scores
        print_scores "$name" <scores
        compare_with_llvm "$name" <scores
        at_most "$name: time over LLVM's ($ours s, $theirs s)" "$(ratio "$ours" "$theirs")" 1
    )
done
fail_on_misses
