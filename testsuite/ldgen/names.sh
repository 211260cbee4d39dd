# shellcheck shell=bash
# Traced names find their sections, whatever has happened to them, and select no others.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

# assembly SECTION SYMBOL [local]: a function, spelled exactly so.
assembly() {
    printf '.section "%s","ax"\n.type "%s",@function\n"%s": ret\n' "${1//\\/\\\\}" "$2" "$2"
    [[ ${3:-} ]] || printf '.globl "%s"\n' "$2"
}

# link TRACE INPUT...: prints what was ordered.
link() {
    traces "1:$1" | ldgen --traces - -o order.ld "${@:2}" 2>summary
    "$GCC" -shared -nostdlib -Wl,-z,noexecstack,-T,order.ld,--whole-archive "${@:2}" -o out.so
    ordered out.so
}

{
    echo '.file "a.c"'
    assembly .text.hot.f f
    assembly .text.f.part.0 f.part.0 local
    assembly .text.unlikely.f f.cold local
    assembly .text.s.isra.0 s.isra.0 local
    assembly .text.s.constprop.1 s.constprop.1 local
    assembly .text.startup.g g
    assembly .text.exit.h h
} | as -o clones.o
expect_equal 'a source function stands for its clones, but not its cold part' \
    'h s.constprop.1 s.isra.0 f f.part.0 g' "$(link 'h,a.c;s,f,g' clones.o)"
expect_equal 'a trace of symbols orders just those' \
    'f.cold s.isra.0 f' "$(link 'f.cold,a.c;s.isra.0,f' clones.o)"
expect_equal 'suffixes may differ between builds' \
    's.constprop.1 s.isra.0 g' "$(link 's.isra.7.lto_priv.0,g.llvm.123' clones.o)"
expect_equal "Clang's paths and unique names" \
    's.constprop.1 s.isra.0' "$(link '/build/src/a.c;s.__uniq.1234' clones.o)"

# Each file has a static `init`, with a marker in the same section that tells whose it is.
mkdir x y 'sp ace'
for file in u x/u y/u uu m 'sp ace/é[1]'; do
    marker=in_${file//[!a-z]/}
    { echo ".file \"$file.c\""; assembly .text.init init local; assembly .text.init "$marker"; } |
        as -o "$file.o"
done
expect_equal 'statics of one name are told apart by object' \
    'init in_yu init in_u init in_space' \
    "$(link 'y/u.c;init,u.c;init,in_space' u.o x/u.o y/u.o uu.o sp*/*.o)"
traces '1:y/u.c;init' | ldgen --traces - -o order.ld x/u.o y/u.o
"$GCC" -shared -nostdlib -Wl,-z,noexecstack,-T,order.ld "$PWD"/{x,y}/u.o -o out.so
expect_equal 'the link may spell paths differently' 'init in_yu' "$(ordered out.so)"
ar rc x/lib.a x/u.o m.o
ar rc y/lib.a y/u.o
expect_equal 'and by archive and member' 'init in_m init in_yu init in_u' \
    "$(link 'm.c;init,y/u.c;init,u.c;init' x/lib.a y/lib.a u.o)"

expect_equal 'a bare name needs a single fit' 'g' "$(link 'init,g' x/u.o y/u.o clones.o)"
expect_match 'and the summary says so' '1 ambiguous.*init' "$(<summary)"

for file in v w; do { assembly .text.init init local; assembly .text.init in_$file; } | as -o $file.o; done
expect_equal 'ld names a stripped object for its statics' 'init in_w' "$(link 'w.o;init' v.o w.o)"

odd=('a*' 'a?' 'a[b]' 'a(b);#c' 'é <x>@' ab)
for name in "${odd[@]}"; do assembly ".text.$name" "${name//[;@]/}"; done | as -o odd.o
expect_equal 'names are not patterns' 'é <x> a[b] a* a(b)#c a?' \
    "$(link 'é <x>,a[b],a*,a(b)#c,a?' odd.o)"
{ assembly '.text.a\b' slash; assembly '.text.a\*' star; assembly '.text.a*' other; } | as -o slash.o
expect_equal 'nor are backslashes' 'star slash' "$(link star,slash slash.o)"
printf '.section ".text.a\\"b","ax"\n.globl quote\nquote: ret\n' | as -o quote.o
expect_failure 'a name that cannot be spelled is refused' 1 'cannot hold the name .\.text\.a"b' \
    ldgen --traces <(traces 1:quote) -o order.ld quote.o

for file in one two; do
    printf '%s\n' '.section .text.inline,"axG",@progbits,inline,comdat' '.weak inline' \
        '.type inline,@function' 'inline: ret' | as -o $file.o
done
traces 1:inline | ldgen --traces - -o order.ld one.o two.o
"$GCC" -shared -nostdlib -Wl,-z,noexecstack,-T,order.ld two.o one.o -o out.so
expect_equal 'whichever COMDAT copy the linker keeps is ordered' inline "$(ordered out.so)"

{ assembly .text p; assembly .text q; } | as -o whole.o
assembly .text r | as -o other.o
expect_equal 'an object without function sections moves whole' 'p q g' \
    "$(link q,g other.o whole.o clones.o)"
expect_match 'with a warning' 'whole\.o.*no per-function sections' "$(<summary)"

traces '1:f,g,inlined,other.c;s,ns::f(int)' 1:malloc,free | ldgen --traces - -o order.ld clones.o 2>summary
expect_match 'inlined names are explained' '1 without a section: likely inlined.*inlined' "$(<summary)"
expect_match "another file's static is" '1 named differently.*other\.c;s' "$(<summary)"
expect_match 'a demangled name is' '1 named differently.*ns::f' "$(<summary)"
expect_match "another library's names are" '2 unknown here.*free' "$(<summary)"
