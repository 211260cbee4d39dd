# shellcheck shell=bash
# Remarks in files and directories, and Clang's replay of ours.

mkdir set
echo 'f inlined into main at callsite main:1' >set/a.remarks
echo 'f will not be inlined into main at callsite main:1' >set/b.remarks
touch set/empty.remarks
echo 'g inlined into main at callsite main:2' >set/notes.txt
expect_equal "in a directory, the last *.remarks file wins" \
    "remark: 'f' will not be inlined into 'main' with (hotline=1) at callsite main:1:0;" \
    "$(hotline merge -o - set)"

hotline merge -o ab set/a.remarks set/b.remarks 2>notes
hotline merge -o ba set/b.remarks set/a.remarks 2>notes
expect_same_file "between inputs, order does not matter" ab ba
expect_match "inlining wins" "'f' inlined" "$(<ab)"
expect_match "and the conflict is reported" 'disagree on 1 call site' "$(<notes)"

mkdir none
expect_failure "a directory without remarks" 1 '^none: no inline remark' hotline show none
echo "u.c:1:1: remark: 'f' inlined into 'g' with (cost=5) [-Rpass=inline]" >log
expect_failure "remarks without sites" 1 'gline-tables-only' hotline show log
expect_failure "weighted remarks" 1 'cannot be weighted' hotline merge -o out --weighted 2,ab

mkdir thin
printf '%s\n' '--- !Passed' 'Pass: inline' Args: '  - Callee: f' \
    "  - String: ' inlined into main at callsite main:1:2; '" ... >thin/app.opt.ld.yaml.thin.1.yaml
expect_match "ThinLTO's records count in a directory" "'f' inlined into 'main'" "$(hotline merge -o - thin)"

echo 'int f(int x) { return x; }' >f.c
touch empty.opt.yaml empty.log
printf '%s\n' '--- !Analysis' 'Pass: prologepilog' Args: "  - String: ' stack bytes'" ... >other.opt.yaml
for record in empty.opt.yaml other.opt.yaml; do
    read -ra flags <<<"$(hotline flags --cc "$GCC" replay=$record)"
    check "$record, where nothing was inlined, can be replayed" "$GCC" -O2 -Werror "${flags[@]}" -c f.c
    expect_failure "but has nothing to show" 1 $record hotline show $record
done
read -ra flags <<<"$(hotline flags --cc "$GCC" replay=empty.log)"
check_not "an empty log cannot be replayed" "$GCC" -O2 "${flags[@]}" -c f.c

require_tool clang-22
cat >u.c <<'END'
int small(int x) { return x + 1; }
int other(int x) { return x * 3; }
int run(int x)
{
    return small(x) + other(x);
}
END
clang-22 -O2 -gline-tables-only -Rpass=inline -fcolor-diagnostics -S u.c 2>log
hotline merge -o ours log
expect_equal "Clang's log, with source lines and colours" 2 "$(grep -c "' inlined into 'run'" ours)"
sed -i "/'small'/s/inlined into \(.*\) at call/will not be inlined into \1: it's edited at call/" ours
hotline merge -o ours ours
clang-22 -O2 -gline-tables-only -mllvm -cgscc-inline-replay=ours -S u.c
expect_equal "Clang replays what we write" small "$(awk '$1 ~ /^call/ { sub(/@.*/, "", $2); print $2 }' u.s)"
