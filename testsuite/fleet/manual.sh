# The commands of docs/fleet.md work on Redis as they stand, and so does its unit.
# timeout-factor: 5
source "$TESTSUITE/lib/manual.sh"
[[ $(uname -m) == x86_64 ]] || unsupported "sampling needs x86-64"
require_tool apt-get git parallel redis-benchmark
dpkg-query --search "$(realpath "$(type -P "$GCC")")" || unsupported "needs Debian's compiler"
use_compilers_by_plain_names
unset MAKEFLAGS MFLAGS SOURCE_DATE_EPOCH
export HOME=$PWD GIT_CONFIG_NOSYSTEM=1

source=$BUILD/redis-source
if [[ ! -d $source ]]; then
    APT_STATE=$PWD/apt "$TESTSUITE/bench/get-source" redis fetched || unsupported "cannot fetch Redis"
    mv fetched "$source"
fi
cp -r "$source" redis
cd redis
git config --global user.name Tester
git config --global user.email tester@localhost
git init -q && git add . && git commit -qm Redis

code_blocks docs/fleet.md sh >../commands
check "the commands work" bash -e -o pipefail ../commands 2>../messages >../output
cat ../messages >&2
expect_match "merge matches the changed function" '^hotline merge: 1 function has changed' "$(<../messages)"
expect_match "the profile is committed" '^\[.*processCommand\]:[1-9]' "$(git show HEAD:redis.prof)"
expect_no_match "it is stale for nothing" 'profile is stale' "$(<../messages)"
expect_match "and is applied" '\.text\.hot\.processCommand' "$(objdump -h src/server.o)"
expect_no_match "the hosts ran a stripped server" 'symtab|hotline' "$(readelf -SW ../hosts/beta/redis-server)"

# ---- The unit, with the optimised server ----

cd ../hosts/beta
code_blocks docs/fleet.md ini >redis-profile.service
if have_tool systemd-analyze; then
    printf '[Service]\nExecStart=/bin/true\n' >redis.service
    expect_equal "systemd accepts the unit" "" \
        "$(systemd-analyze verify ./redis-profile.service ./redis.service 2>&1 | sed -n /redis/p)"
fi

rm windows/*
strip -o redis-server ../../redis/src/redis-server
objcopy --only-keep-debug ../../redis/src/redis-server redis-server.debug
timeout 60 ./redis-server --port 0 --unixsocket socket --pidfile redis.pid --save '' >log &
server=$!
trap 'kill $server' EXIT
timeout 10 sh -c 'until [ -S socket ]; do sleep 0.1; done'

# systemd reads $$ as $, and stops a service with SIGTERM.
eval "exec $(sed -n 's/\$\$/$/g; s/^ExecStart=//p' redis-profile.service)" &
recorder=$!
timeout 6 redis-benchmark -s socket -l -P 32 -t set,get >/dev/null || true
kill $recorder
check "the unit's command ends well when it is stopped" wait $recorder
expect_match "and has saved its window" 'processCommand' "$(<windows/redis.0001)"
expect_match "the server still answers" '^"SET"' \
    "$(redis-benchmark -s socket -n 10 -t set --csv)"
