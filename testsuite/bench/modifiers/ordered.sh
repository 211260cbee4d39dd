# Links again with ldgen's script, made from the training workload's first calls, and checks by
# address that the linker followed it.

finish() {
    first_calls
    relink_in_order --traces "$TRACES"
}
