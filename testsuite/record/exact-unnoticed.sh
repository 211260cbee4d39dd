# shellcheck shell=bash
# The runtime calls nothing that a program can replace, and does not pile up in its memory.
# shellcheck source=testsuite/lib/recorded.sh
. "$TESTSUITE/lib/recorded.sh"

cp "$SRCDIR"/inputs/{library.c,reloading.c} .
read -ra instrument < <(hotline flags --cc "$GCC" instrument)

runtime=$("$GCC" "${instrument[@]}" -print-file-name=libhotline-rt.a)
for archive in "$runtime" "${runtime%/*}"/*/libhotline-rt.a; do
    [[ -e $archive ]] || continue
    needs=$(nm --undefined-only "$archive" | awk 'NF == 2 && $2 !~ /hotline|_GLOBAL_OFFSET_TABLE_/')
    expect_equal "${archive#"${runtime%/*}"/} needs nothing, and uses only reserved names" "" \
        "$(grep -v ' w _' <<<"$needs")"
done

names=(open openat close read write writev mmap munmap madvise mkdir link unlink lseek getcwd getenv
    secure_getenv getauxval getpid clock_gettime strlen strerror memcpy memset memcmp malloc syscall
    posix_fallocate pthread_atfork pthread_setcancelstate dl_iterate_phdr __errno_location)
printf 'void %s(void) { __builtin_trap(); }\n' "${names[@]}" >defined.c
printf 'void __wrap_%s(void) { __builtin_trap(); }\n' "${names[@]}" >wrapped.c
echo 'int atoi(const char *), (*volatile convert)(const char *) = atoi;
      int main(void) { return convert("0"); }' >main.c
"$GCC" -w -fno-builtin -fPIC -shared defined.c -o libtraps.so

# expect_counted NAME COMMAND...
expect_counted() {
    rm -f run.prof run.traces
    hotline record -o run.prof -- "${@:2}" || true
    hotline trace -o run.traces -- "${@:2}" || true
    expect_equal "$1" "atoi:1, 1 main" "$(calls run.prof main), $(traces run.traces)"
}

"$GCC" -O2 -w -fno-builtin "${instrument[@]}" main.c defined.c -o app
expect_counted "a program that defines the C library's functions" ./app
"$GCC" -O2 "${instrument[@]}" main.c wrapped.c "${names[@]/#/-Wl,--wrap=}" -o app
expect_counted "one that wraps them" ./app
"$GCC" -O2 "${instrument[@]}" main.c -o app
expect_counted "one that has them preloaded" env LD_PRELOAD="$PWD/libtraps.so" ./app

"$GCC" -O2 reloading.c -o reloading
for build_id in sha1 none; do
    "$GCC" -O2 -fPIC -shared "${instrument[@]}" -Wl,--build-id=$build_id -DNAME=again library.c -o libagain.so
    expect_equal "reloading adds no mappings, build id $build_id" 0 "$(hotline record -o run.prof -- ./reloading)"
    expect_equal "and every load counts, build id $build_id" "library.c;again_inner:110 reloading.c;callback:110" \
        "$(calls run.prof again_entry)"
    expect_equal "nor does it under trace, build id $build_id" 0 "$(hotline trace -o run.traces -- ./reloading)"
    expect_match "whose trace is whole, build id $build_id" '^[12] again_entry library.c;again_inner$' "$(traces run.traces)"
done
