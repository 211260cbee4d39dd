# Probes leave the machine code as it is, and cost little compile time.
for name in sections probes; do
    "$BENCH/build" "$PROGRAM" $name
    objcopy -O binary -j .text "$(binary_of $name)" "$WORK/$name/text"
done
at_most 'bytes of .text that probes change' "$(cmp -l "$WORK"/{sections,probes}/text 2>&1 | wc -l)" 0
at_most 'build time with probes' "$(compare_builds sections probes)" 1.05
