# BOLT rewrites the program, by exact counts from its own instrumentation.  It lays out the hot code
# alike whatever came before it, so all the placements are the same.
EXTRA_FLAGS+=' -fno-reorder-blocks-and-partition -Wl,-q'

rewrite_with_bolt() {
    local binary placement
    binary=$(binary_of "$VARIANT")
    cp "$WORK/$VARIANT/placements/0" plain
    llvm-bolt-22 plain -o "$binary" --instrument --instrumentation-file="$PWD/counts" \
        --instrumentation-file-append-pid
    $WRAPPER "$BENCH/workload" "$PROGRAM" train-once "$binary"
    merge-fdata-22 counts.*.fdata >fdata
    llvm-bolt-22 plain -o "$binary" --data fdata --reorder-blocks=ext-tsp --reorder-functions=cdsort \
        --split-functions --split-all-cold --split-eh --icf=1 --use-gnu-stack --dyno-stats
    rm counts.*.fdata
    for placement in "$WORK/$VARIANT"/placements/[0-9]*; do
        ln -f "$binary" "$placement"
    done
}

finish() {
    make_inputs
    step "$VARIANT/bolt" "$(workloads_key)" rewrite_with_bolt
}
