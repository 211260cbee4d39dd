# shellcheck shell=bash
# Generated programs log the same whether they are run plain, recorded or traced.  This is a slice;
# generated/run takes any range of seeds.
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'

"$SRCDIR/generated/run" 1 25 >report || cat report >&2
while read -r _ missing; do
    skip_part "needs $missing"
done < <(grep '^unsupported: ' report)
for seed in {1..25}; do
    check "seed $seed" grep -q "^seed $seed passed" report
done
