# shellcheck shell=bash
# GCC's .afdo: each version both ways, and the compiler's own verdict.  AFDO_COMPILERS may name
# more GCCs to check with.

cat >u.c <<'END'
extern void often(void), rarely(void), within(void);
static inline void helper(void)
{
    within();
}
static __attribute__((noinline)) void pick(int x)
{
    if (x)
        often();
    else
        rarely();
    helper();
}
void run(int x)
{
    pick(x);
}
END
cat >u.prof <<'END'
u.c;pick:21100:7000
 1: 7000
 2: 7000
 3: 6900 often:6900
 5: 100 rarely:100
 6: u.c;helper:100
  2: 100 within:100
run:7000:7000
 2: 7000 u.c;pick:7000
END
sed 's/u\.c;//' u.prof >bare.prof
for gcc in 11 12 16; do
    hotline merge --to afdo --cc $gcc -o u.afdo u.prof
    expect_same_file "for GCC $gcc and back" bare.prof <(hotline merge -o - u.afdo)
done
sed 's/: 6900.*/: 100/; s/: 100 rarely.*/: 6900/' u.prof >opposite.prof
first_call() {
    hotline merge --to afdo --cc "$1" -o u.afdo "$2"
    "$1" -O2 -g -fauto-profile=u.afdo -S u.c
    grep -m1 -oE 'often|rarely' u.s
}
for gcc in "$GCC" ${AFDO_COMPILERS:-}; do
    expect_equal "$gcc -fauto-profile puts the hot branch first" "often rarely" \
        "$(first_call "$gcc" u.prof) $(first_call "$gcc" opposite.prof)"
done

# gives NAME GCC INPUT EXPECTED
gives() {
    expect_equal "$1" "$(printf %b "$4")" \
        "$(printf %b "$3" | hotline merge --to afdo --cc "$2" -o - - | hotline merge -o - -)"
}
parts='f:15:1\n 1: 9 g:9\n 1.2: 4 h:4\n 2.1: g:2\n  1: 2'
gives "GCC 14 gets discriminators" 14 "$parts" "$parts"
gives "GCC 12 gets each line's hottest part" 12 "$parts" 'f:11:1\n 1: 9 g:9 h:4\n 2: g:2\n  1: 2'
homonyms='a.c;f:2:0\n 1: 2\nb.c;f:1:0\n 1: 1'
gives "GCC 16 tells statics apart" 16 "$homonyms" "$homonyms"
gives "GCC 12 gets their sum" 12 "$homonyms" 'f:3:0\n 1: 3'
gives "only contexts that were inlined stay nested" 12 \
    '[f]:1:1\n 1: 1\n[f:2 @ in]:3:3\n 1: 3\n !Attributes: 1\n[f:3 @ out]:2:2\n 1: 2\n' \
    'f:4:1\n 1: 1\n 2: in:3\n  1: 3\nout:2:2\n 1: 2'

refuses() {
    expect_failure "$1" 1 "$2" hotline merge --to afdo -o out "${@:3}"
}
refuses "probes" 'this profile has probes' "$SRCDIR/contexts.prof"
refuses "MD5 names" 'needs names' --md5 u.prof
refuses "an offset beyond 16 bits" "70000.0 of 'f'" <(printf 'f:1:1\n 70000.0: 1\n')
refuses "a compiler that does not answer" 'which GCC' --cc false u.prof

hotline merge --to afdo --cc 11 -o old.afdo bare.prof
with_version() {
    head -c 4 old.afdo
    printf %b "$1"
    tail -c +9 old.afdo
}
with_version '\4\0\0\0' >new.afdo
refuses "a later version" '^new.afdo: offset 8: version 4' new.afdo
head -c 200 old.afdo >cut.afdo
refuses "a cut file" '^cut.afdo: offset [0-9]+: ' cut.afdo
with_version '*704' >stamped.afdo
expect_same_file "create_gcov's default version" bare.prof <(hotline merge -o - stamped.afdo)

require_tool llvm-profdata-22
expect_same_file "which LLVM reads alike" bare.prof \
    <(llvm-profdata-22 merge --sample --text stamped.afdo -o -)
