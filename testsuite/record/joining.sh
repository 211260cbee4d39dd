# shellcheck shell=bash
# hotline record --pid: running processes are sampled, notice nothing, and are left as they were.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

"$GCC" -O2 -pthread "${PROBES[@]}" "$SRCDIR/inputs/service.c" -o service
mkfifo said

# start COMMAND...: leaves the service's id in $service, and its output on descriptor 3.
start() {
    "$@" >said &
    exec 3<said
    read -r service <&3
}

# Prints how many of its calls were cut short.
finish() {
    kill -TERM "$service"
    cat <&3
}

# What can be seen of the service from outside.
condition() {
    grep -E '^(TracerPid|Threads|Cpus_allowed):' "/proc/$service/status"
    ls "/proc/$service/fd"
}

# changes NAME: the instructions of the mapped file NAME that differ in memory, other than padding.
# Each is followed by the number of aligned words in which it differs.
changes() {
    perl "$SRCDIR/inputs/changed-code.pl" "$service" "$1"
}

start ./service sleeps
if ! changes libc.so; then
    finish
    unsupported 'needs to read a process that is no descendant'
fi
before=$(condition)
expect_sampled 'a running process' main --pid "$service" --duration 1
expect_equal 'is left as it was' "$before" "$(condition && changes libc.so)"
for _ in {1..20}; do
    hotline record --pid "$service" --duration 5 -o killed &
    sleep "0.0$((RANDOM % 4))$((RANDOM % 10))"
    kill -KILL $!
    wait $! || :
done
expect_sampled 'it can be joined after recorders were killed' main --pid "$service" --duration 1
expect_equal 'and is restored then' "$before" "$(condition && changes libc.so)"
expect_equal 'they all used one agent' 1 "$(grep -c hotline-channel "/proc/$service/maps")"

hotline record --overhead 30 --pid "$service" -o first 2>first-messages &
first=$!
sleep 1
expect_failure 'a second recorder is turned away' 1 'another hotline is recording it' \
    sample --pid "$service" --duration 0.5
expect_equal 'each hook lies in one aligned word' 1 "$(changes libc.so | awk '{ print $NF }' | sort -u)"
kill -USR1 "$service"
sleep 2
kill -TERM $first
check 'SIGTERM ends a recording' wait $first
expect_equal 'which has even the briefest later threads and children' 'child main thread' "$(mv first profile && sampled)"
expect_equal 'and no sleep was cut short' 0 "$(finish)"

# On one processor, the writer and its reader take turns many times between two kernel ticks.
processor=$(awk '/^Cpus_allowed_list:/ { print $2 + 0 }' /proc/self/status)
for kind in computes reads writes polls; do
    if [[ $kind == writes ]]; then
        start taskset -c "$processor" ./service $kind
    else
        start ./service $kind
    fi
    # A safe moment to join, and a tick in user code, come by chance.
    rm -f profile
    for try in {1..40}; do
        hotline record --overhead 30 --append --pid "$service" --duration 0.4 -o profile || :
        [[ $try -lt 6 || ! -f profile || ! $(sampled) ]] || break
    done
    expect_equal "a service that $kind is sampled, and no call is cut short" 'main 0' "$(sampled) $(finish)"
done

perl -e 'system "sleep 2"; exec "cat /proc/self/maps"' >maps &
sleep 0.3
sample --pid $! || :
expect_match 'a parent is joined however long it has waited' hotline-channel "$(<maps)"

# A shell that waits for input offers no safe moment, so its later children have to be found.
cat >light-work <<'END'
1 for 1 .. 300000;
sleep 2;
open my $maps, '<', '/proc/self/maps';
print grep(/hotline-channel/, <$maps>) ? 'joined' : 'spared';
END
sleep 2 | sh -c 'read -r nothing; perl light-work >output; timeout 2 ./service computes' &
sleep 0.3
expect_sampled 'a child of a process that cannot be joined' main --overhead 3 --pid $!
expect_equal 'but not one with little work and nothing to profile' spared "$(<output)"

strip -o deployed service
objcopy --only-keep-debug service service.debug
start ./deployed computes
other=$service
exec 4<&3
rm said && mkfifo said
start ./deployed threads
rm deployed
expect_failure 'a stripped service' 1 'name the unstripped file with --binary' sample --pid "$service" --duration 1
expect_sampled 'with its debug file, though it has been deleted; two at once' 'main old' \
    --binary service.debug --pid "$other,$service" --duration 2
finish
sample --binary service --pid "$other" &
sleep 2
kill -TERM "$other"
check 'a recording ends with its process' wait $!

"$GCC" -O2 -pthread -static "${PROBES[@]}" "$SRCDIR"/inputs/{service.c,straddling.S} -o straddling
start ./straddling threads
sample --pid "$service" --duration 2 &
sleep 1
expect_equal 'calls that straddle a fetch block are hooked within a word' '7 1' \
    "$(changes straddling | awk '/0x9d,%eax/ && $2 ~ /^straddle/ { hooks++; words += $NF } END { print hooks, words / hooks }')"
wait $!
expect_equal 'and work' 0 "$(finish)"
"$GCC" -O2 -pthread -static "${PROBES[@]}" -DCRAMPED "$SRCDIR"/inputs/{service.c,straddling.S} -o cramped
start ./cramped threads
expect_failure 'threads are not joined without room for a hook' 1 'has no room for hooks' \
    sample --pid "$service" --duration 0.5
finish
start ./cramped computes
expect_sampled 'a single thread is' main --pid "$service" --duration 1
finish

start ./service idles
expect_failure 'an idle one' 1 'it was idle' sample --pid "$service" --duration 0.3
finish
start ./app sandboxed 222 ./service sleeps
expect_failure 'one in a sandbox is refused' 1 'its seccomp filter might kill it' sample --pid "$service" --duration 0.5
expect_equal 'and lives' 0 "$(finish)"

wait
expect_failure 'no such process' 1 "there is no process $service" sample --pid "$service" --duration 1
expect_failure 'a bad list' 2 "process ids .* not '$$,x'" sample --pid $$,x
expect_failure 'a command too' 2 'takes no command' sample --pid $$ -- true

[[ $(id -u) == 0 ]] || unsupported 'changing the user needs root'
start setpriv --reuid 65534 --regid 65534 --clear-groups /proc/self/fd/5 sleeps 5<service
expect_sampled "another user's process" main --pid "$service" --duration 1
expect_failure 'takes a capability' 1 'runs as another user, so hotline needs CAP_SYS_PTRACE' \
    setpriv --bounding-set -sys_ptrace hotline record --pid "$service" --duration 1 -o profile
finish

mkdir upgraded
cp "$(ldd service | awk '/libc\.so/ { print $3 }')" upgraded
start setpriv --bounding-set -all env LD_LIBRARY_PATH=upgraded ./service sleeps
rm upgraded/*
kill -USR1 "$service"
UNDER='setpriv --bounding-set -all' expect_sampled 'one whose C library is gone from the disk' 'child main thread' \
    --pid "$service" --duration 2
finish

if ! unshare --pid --fork true || grep -q '^Seccomp:.2' /proc/self/status; then
    unsupported 'the kernel refuses a PID namespace, or to show seccomp filters'
fi
start unshare --pid --fork --mount-proc ./app sandboxed 165 ./service threads
service=$(<"/proc/$!/task/$!/children")
service=${service% }
expect_sampled 'one in a container, whose filter is harmless' 'main old' --pid "$service" --duration 1
finish
