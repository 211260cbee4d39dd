# shellcheck shell=bash
# The agent's signal stack and hooks go unnoticed by unusual programs, with either C library.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

"$GCC" -O2 -pthread -D_FORTIFY_SOURCE=2 "${PROBES[@]}" "$SRCDIR/inputs/handlers.c" -o dynamic
"$GCC" -O2 -pthread -static "${PROBES[@]}" "$SRCDIR/inputs/handlers.c" -o static
programs=(dynamic static)
if have_tool musl-gcc; then
    musl-gcc -O2 -g "$SRCDIR/inputs/handlers.c" -o musl
    programs+=(musl)
fi

for program in "${programs[@]}"; do
    for scenario in jumps_out has_large_handler has_small_stack keeps_handlers_mask outlives_main \
        starts_thread resembles_a_hook; do
        expect_sampled "$program: $scenario" a -- "./$program" $scenario
    done
    expect_sampled "$program: a sandbox that comes after the recording" a --duration 1 -- "./$program" confines_late
done

# Root may lock any amount.
limited=(prlimit --memlock=$((4 << 20)))
[[ $(id -u) != 0 ]] || limited+=(setpriv --bounding-set -ipc_lock)
expect_sampled 'a program that locks its memory' a -- "${limited[@]}" ./static locks_memory
check 'also when it is traced' hotline trace -o traces -- "${limited[@]}" ./static locks_memory
