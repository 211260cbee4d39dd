#!/bin/bash
# Links a large real program (llvm-driver.c) with GNU ld in its original order, in LLVM's and in
# ldgen's, and measures cold starts on an input that was not traced.  Then compares compressed sizes
# with lld's.  The program's inputs are Hotline's own sources.  ROUNDS=0 only builds.

# shellcheck source=order-lib.sh
source "$(dirname "$0")/order-lib.sh"
PROGRAM=llvm-driver WORK=$BENCH_DIR/llvm-driver
: "${ROUNDS:=11}"
needs llvm-config-22 clang-22 ld.lld-22
[[ -f $(llvm-config-22 --libdir)/libLLVMCore.a ]] || missing llvm-22-dev

TRAINING=(support/{cursor,lines,text} model/{identity,profile} analysis/{matching,flow} formats/traces_text)
HELD_OUT=model/traces
ORDERS=(original llvm code-only ldgen)

# link OUTPUT FLAG...
link() {
    $CXX "@$WORK/objects/inputs" -Wl,--gc-sections -lz -lzstd -o "$@"
}

make_objects() {
    local source
    $CC -O2 -ffunction-sections -I"$(llvm-config-22 --includedir)" -c "$BENCH/llvm-driver.c"
    echo "$PWD/llvm-driver.o $(llvm-config-22 --link-static --libfiles x86 aarch64 riscv passes irreader)" >inputs
    for source in "${TRAINING[@]}" "$HELD_OUT"; do
        $WRAPPER clang-22 -D_GNU_SOURCE -I"$BENCH/../../profile-io" -O1 -Xclang -disable-llvm-passes \
            -S -emit-llvm "$BENCH/../../profile-io/$source.c" -o - |
            sed -E 's/"(target|tune)-[a-z]+"="[^"]*"//g' >"${source##*/}.ll"
    done
}

# use_scenario NAME SOURCE: sets the driver's arguments.
use_scenario() {
    local input=$WORK/objects/${2##*/}.ll
    case $1 in
    version) arguments=(version) ;;
    print) arguments=(print "$input") ;;
    optimise) arguments=(optimise "$input" 'default<O2>') ;;
    O?) arguments=(compile "$input" "default<$1>" x86_64-linux-gnu) ;;
    *) arguments=(compile "$input" 'default<O1>' "$1-linux-gnu") ;;
    esac
}

make_traces() {
    local source scenario
    for source in "${TRAINING[@]}"; do
        for scenario in version:5 print:5 O0:20 O2:10 optimise:3 aarch64:1; do
            use_scenario "${scenario%:*}" "$source"
            $WRAPPER hotline trace -o traces --append --label "${scenario%:*}" --weight "${scenario#*:}" \
                --binary "$WORK/original/driver" -- "$WORK/original/driver" "${arguments[@]}" >/dev/null
        done
    done
}

# link_ordered TRACES LDGEN-OPTION...
link_ordered() {
    $WRAPPER ldgen --traces "$@" -o order.ld "@$WORK/objects/inputs"
    link driver -Wl,-T,order.ld
}

# LLVM's order gets the benefit of ldgen's name matching: a lone trace that fits in a page is kept
# as it is.  llvm-profdata prints a static function's path as a comment before its name.
link_in_llvm_order() {
    $WRAPPER "$PROFDATA" order "$WORK/traces/traces" | awk '
        BEGIN { print ":temporal_prof_traces\n1\n1\n1" }
        NR > 2 && /^# / { path = substr($0, 3) ";" }
        !/^#/ { printf "%s%s,", path, $0; path = "" }
        END { print "" }' >llvm.traces
    link_ordered llvm.traces --page-size $((1 << 30)) --no-data
}

# compressed_size: links with lld, which alone has a peer, and prints sizes by gzip and by zstd.
compressed_size() {
    link driver -B"$(llvm-config-22 --bindir)" -fuse-ld=lld -s "$@"
    echo "$($WRAPPER gzip <driver | wc -c) $($WRAPPER zstd -9 <driver | wc -c)" >sizes
    rm driver
}

compress_with_ldgen() {
    $WRAPPER ldgen --compress --format symbols -o order "@$WORK/objects/inputs"
    compressed_size -Wl,--symbol-ordering-file=order,--no-warn-symbol-ordering
}

# cold_start ORDER: prints major faults, resident KiB of code and of data, and milliseconds.
cold_start() {
    local driver=$WORK/$1/driver start end
    dd if="$driver" iflag=nocache count=0 status=none
    start=$EPOCHREALTIME
    REPORT_RESIDENT=1 command time -f %F "$driver" "${arguments[@]}" 2>"$SCRATCH/report" >"$SCRATCH/$1.out"
    end=$EPOCHREALTIME
    cmp "$SCRATCH"/{original,"$1"}.out || die "$1 computes something else than the original"
    echo "$(tac "$SCRATCH/report" | xargs) $(((${end/./} - ${start/./}) / 1000))"
}

# median ORDER COLUMN
median() {
    cut -d ' ' -f "$2" "$SCRATCH/$1.runs" | sort -n | sed -n "$(((ROUNDS + 1) / 2))p"
}

measure_scenario() {
    local round order
    use_scenario "$1" "$HELD_OUT"
    rm -f "$SCRATCH"/*.runs
    for ((round = 0; round < ROUNDS; round++)); do
        for order in "${ORDERS[@]}"; do
            cold_start "$order" >>"$SCRATCH/$order.runs"
        done
    done
    printf '%-12s %12s %10s %10s %8s\n' "$1" 'major faults' 'code KiB' 'data KiB' ms
    for order in "${ORDERS[@]}"; do
        printf '  %-10s %12d %10d %10d %8d\n' "$order" "$(median "$order" 1)" "$(median "$order" 2)" \
            "$(median "$order" 3)" "$(median "$order" 4)"
    done
    at_most "$1: resident code over LLVM's" "$(ratio "$(median ldgen 2)" "$(median llvm 2)")" 1
    [[ $1 != version ]] ||
        at_most "$1: resident code over the original's" "$(ratio "$(median ldgen 2)" "$(median original 2)")" 0.333
}

program=$(digest "$BENCH/llvm-driver.c"; llvm-config-22 --version; declare -f make_objects link)
training=$program$(declare -f make_traces use_scenario)
product=$(digest "$BUILD/bin/ldgen")
step objects "$program" make_objects
step original "$program" link driver
step traces "$training" make_traces
step llvm "$training$product" link_in_llvm_order
step code-only "$training$product" link_ordered "$WORK/traces/traces" --no-data
step ldgen "$training$product" link_ordered "$WORK/traces/traces"
step packed-original "$program" compressed_size
step packed-lld "$program" compressed_size -Wl,--bp-compression-sort=function
step packed-ldgen "$program$product" compress_with_ldgen

printf '%-12s %12s %12s\n' compressed gzip 'zstd -9'
for order in original lld ldgen; do
    read -r by_gzip by_zstd <"$WORK/packed-$order/sizes"
    printf '  %-10s %12d %12d\n' $order "$by_gzip" "$by_zstd"
done
((ROUNDS > 0)) || exit 0
sync "$WORK"/*/driver
for scenario in version O0 O2; do
    measure_scenario $scenario
done
fail_on_misses
