# Links again with ldgen's script, made from the training workload's first calls, and checks by
# address that the linker followed it.

link_in_order() {
    local tree=$WORK/$VARIANT/tree inputs
    if [[ $EXTRA_FLAGS == *-flto* ]]; then
        inputs=("$tree/$BINARY") # The objects hold no code.
    else
        mapfile -t inputs < <(find "$tree" -name '*.o')
    fi
    ldgen --traces "$TRACES" -o order.ld "${inputs[@]}"
    ldgen --traces "$TRACES" --format symbols -o order.txt "${inputs[@]}"
    rm "$tree/$BINARY"
    (cd "$tree/.." && "$BENCH/workload" "$PROGRAM" rebuild-placed "-Wl,-T,$WORK/$VARIANT/order/order.ld")
    objdump -t "$tree/$BINARY" | awk -f "$BENCH/in-order.awk" - order.txt >summary
}

finish() {
    first_calls
    step "$VARIANT/order" "$(digest "$TRACES" "$BUILD/bin/ldgen")" link_in_order
    say "$PROGRAM: $VARIANT: $(<"$WORK/$VARIANT/order/summary")"
}
