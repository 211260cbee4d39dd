# Links again with ldgen's script, made from the variant's profile alone, and checks by address that
# the linker followed it.

finish() {
    [[ ${PROFILE:-} ]] || die "+packed needs a variant that has a profile of Hotline's"
    relink_in_order --profile "$PROFILE"
}
