# shellcheck shell=bash
# Packing the hot code by a profile, alone and after the start-up code.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

# link OBJECT LDGEN-OPTION...
link() {
    ldgen "${@:2}" -o order.ld "$1" 2>summary
    "$GCC" -shared -Wl,-T,order.ld "$1" -o out.so
}

sized_functions {leaf2,idle,loop1,setup,leaf1,loop2,deep,rare}=16 | as -o calls.o
cat >app.prof <<'EOF'
loop1:1000:1
 1: 1000 leaf1:900
loop2:700:1
 1: 700 leaf2:500 leaf1:5 inlined:90
leaf1:600:905
 1: 600
leaf2:800:500
 1: 800
inlined:90:90
 1: 90 deep:90
deep:90:90
 1: 90
rare:3:1
 1: 3
setup:2:1
 1: 2
idle:0:0
 1: 0
EOF
link calls.o --profile app.prof
expect_equal 'callees follow their heaviest callers, even inlined ones' \
    'loop1 leaf1 loop2 leaf2 deep rare setup' "$(ordered out.so)"
traces 1:leaf2,setup,idle >app.traces
link calls.o --profile app.prof --traces app.traces
expect_equal 'start-up code comes first, then all the hot code, then the warm' \
    'setup idle loop1 leaf1 loop2 leaf2 deep rare' "$(ordered out.so)"
expect_match 'the summary has their sizes' ' 32 bytes of start-up code, then 80 of hot' "$(<summary)"
link calls.o --profile app.prof --traces app.traces --hot 0
expect_equal '--hot 0 leaves traced code in its place' 'leaf2 setup idle loop1 leaf1 loop2 deep rare' "$(ordered out.so)"
link calls.o --profile app.prof --traces app.traces --hot 100%
expect_match '--hot 100 takes all that has a count' '^idle loop1 .* setup$' "$(ordered out.so)"

printf '[loop2]:9:1\n 1: 9\n[loop2:1 @ leaf1]:90:9\n 1: 90\n[setup]:20:1\n 1: 20\n' >context.prof
link calls.o --profile context.prof
expect_equal 'contexts are calls' 'loop2 leaf1 setup' "$(ordered out.so)"
printf 'loop2:99:1\n 1: 9\n 2: leaf1:90\n  1: 90\nsetup:20:1\n 1: 20\n' >nested.prof
link calls.o --profile nested.prof
expect_equal 'what the profiled build had inlined counts for its host' 'loop2 setup' "$(ordered out.so)"
printf 'loop1:8:1\n 1: 8 gone:8\ngone:900:8\n 1: 900 gone:7 other:1\nother:1:1\n 1: 1 gone:1\nsetup:20:1\n 1: 20\n' >cycle.prof
link calls.o --profile cycle.prof
expect_equal 'so does a function that has no code, even a recursive one' 'loop1 setup' "$(ordered out.so)"

sized_functions large=9000 small=50 | as -o sizes.o
link sizes.o --profile <(flat_profile large=900 small=100)
expect_equal 'counts per byte decide' 'small large' "$(ordered out.so)"

# Sixteen pages, each with a quarter of hot code, all of which a run calls in turn.
functions=() counts=() names=()
for i in {1..16}; do
    functions+=("once$i=3072" "hot$i=1024") counts+=("hot$i=1000") names+=("once$i" "hot$i")
done
sized_functions "${functions[@]}" | as -o pages.o
flat_profile "${counts[@]}" >pages.prof
traces "1:$(IFS=,; echo "${names[*]}")" >pages.traces
link pages.o --profile pages.prof --page-size 4096
expect_match 'the summary says how far the hot code was spread' \
    '100.0% of the counts are in 16 sections, 16384 bytes.*: 16 before, 4 after' "$(<summary)"
link pages.o --profile pages.prof --traces pages.traces --page-size 4096 --evaluate >tables
expect_match 'traced hot code is as dense' '^(once[0-9]+ ){16}(hot[0-9]+ ?){16}$' "$(ordered out.so)"
expect_match 'which the table of counts shows' '^ 99% +4096 +16384 +16 +4 +4$' "$(<tables)"
expect_match 'its price is in the summary' 'costs 0\.0 pages by the end of a run, and [1-9]\.. on average' "$(<summary)"
expect_equal 'and the row to compare with is that of the traces alone' \
    "$(ldgen --traces pages.traces --page-size 4096 --evaluate pages.o | awk '$1 == "ldgen" { print $3, $4 }')" \
    "$(awk '$1 == "unpacked" { print $3, $4 }' tables)"

expect_failure "another program's profile" 1 'no profiled name' ldgen --profile <(flat_profile stranger=9) -o out calls.o
expect_failure 'a profile without counts' 1 'nothing to order' ldgen --profile <(flat_profile idle=0) -o out calls.o
for percent in 101 -1 nan 9x ''; do
    expect_failure "--hot '$percent'" 2 'from 0 to 100' ldgen --profile app.prof --hot "$percent" -o out calls.o
done
expect_failure '--hot without a profile' 2 'needs --profile' ldgen --traces app.traces --hot 90 -o out calls.o

# What GCC makes of a function: clones, of which the caller picks one, and parts.
as -o parts.o <<EOF
$(sized_functions caller=8 f=64 f.isra.0=64 f.constprop.0=64 g=8 g.part.0=64 caller.cold=8 tiny=4 huge=900)
.section .text.caller
.dc.a f.constprop.0, g, caller.cold
.section .text.g
.dc.a g.part.0
.section .text.caller.cold
.dc.a tiny, huge
EOF
printf 'caller:9:1\n 1: 9 f:9\n 2: 9 g:9\n 3: tiny:90\n  1: 90\n 4: huge:90\n  1: 90\nf:90:9\n 1: 90\ng:90:9\n 1: 90\n' >parts.prof
link parts.o --profile parts.prof
expect_equal 'the clones and parts that are called get the counts' 'caller f.constprop.0 g g.part.0 huge' \
    "$(ordered out.so | tr ' ' '\n' | LC_ALL=C sort | xargs)"
