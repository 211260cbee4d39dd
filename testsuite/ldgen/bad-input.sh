# shellcheck shell=bash
# Bad input is named with its place, and leaves the old output alone.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

c_functions f g >a.c
"$GCC" -ffunction-sections -c a.c
traces 1:g,f >good.traces
echo old >out

# refuses NAME PATTERN ARGUMENT...
refuses() {
    expect_failure "$1" 1 "$2" ldgen -o out "${@:3}"
}

: >empty
refuses 'empty traces' '^empty: .*empty file' --traces empty a.o
refuses 'an object as traces' '^a\.o: expected temporal traces, but this is an ELF file' --traces a.o a.o
refuses 'absent traces' 'absent: No such file' --traces absent a.o
head -n 4 good.traces >short
refuses 'short traces' '^short:4: .*cut short' --traces short a.o
refuses 'no traces' 'name no function' --traces <(traces) a.o
refuses 'weightless traces' 'weight 0' --traces <(traces 0:f) a.o
refuses "another program's traces" 'matched 0 of 2' --traces <(traces 1:x,y) a.o

refuses 'an empty object' '^empty: .*not an ELF' --traces good.traces empty
refuses 'a source file as object' '^a\.c: .*not an ELF' --traces good.traces a.c
refuses 'an absent object' '^absent: No such file' --traces good.traces absent
head -c 600 a.o >cut.o
refuses 'half an object' '^cut\.o: offset [0-9]+: ' --traces good.traces cut.o
ar rc whole.a a.o
for size in 100 600; do
    head -c $size whole.a >cut.a
    refuses "an archive cut at $size" '^cut\.a.*: offset [0-9]+: ' --traces good.traces a.o cut.a
done
"$GCC" -flto -c a.c -o lto.o
refuses 'LTO bytecode' 'LTO' --traces good.traces lto.o

for line in 'g' 'g 4' $'g\t-4' $'g\t4\t3' $'g\t99999999999' $'g\t4\t4\t4'; do
    printf 'f\t4\n%s\n' "$line" >sizes
    refuses "the sizes line '$line'" '^sizes:2: ' --traces good.traces --sizes sizes
done
refuses 'empty sizes' '^empty:1: no functions' --traces good.traces --sizes empty
expect_equal 'failures keep the old output' old "$(<out)"
expect_failure 'an output that cannot be written' 1 'no/out' ldgen --traces good.traces -o no/out a.o

for usage in '' '-o out a.o' '--traces good.traces a.o' '--traces good.traces -o out' --nonsense \
    '--traces good.traces -o out a.o '{'--sizes sizes','--jobs 0','--format x','--page-size 1000','--cost x','--weight 3','--weight a=-1'}; do
    # shellcheck disable=SC2086
    expect_failure "the usage '$usage'" 2 "ldgen --help" ldgen $usage
done

printf '\xef\xbb\xbf# sizes\r\n\r\nf\t4\t16 \r\ng\t8' >'sizes é.tsv'
printf '\xef\xbb\xbf:ir\r\n:temporal_prof_traces \r\n\r\n1\r\n1\r\n2\r\n g , f ' >windows.traces
expect_equal 'ordinary variants are read' $'g\nf' \
    "$(ldgen --traces windows.traces --sizes 'sizes é.tsv' --format symbols -o -)"
