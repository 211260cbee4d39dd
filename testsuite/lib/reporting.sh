# shellcheck shell=bash
# Inputs for hotline report, whose figures can be worked out by hand.

# code_of NAME...: assembly with one function of 4 KiB for each name, in that order.
code_of() {
    local name
    printf '%s\n' .text '.balign 4096'
    for name; do
        printf '.globl %s\n.type %s, @function\n%s: .fill 4096\n.size %s, 4096\n' \
            "$name" "$name" "$name" "$name"
    done
}

# link_code FILE NAME...: a binary whose code starts at 0x100000.
link_code() {
    code_of "${@:2}" | "$GCC" -x assembler - -nostdlib -static -Wl,-Ttext=0x100000,-e,"$2" -o "$1"
}

# write_traces "WEIGHT NAME,NAME..."...
write_traces() {
    printf '%s\n' :temporal_prof_traces $# $#
    printf '%s\n' "$@" | tr ' ' '\n'
}

cat >nested.prof <<'EOF'
main:1000:1
 1: 100
 2: _ZN5shape4areaIiEEvv:600
  1: 400
  2: a.c;small:200
   1: 200
 3: _ZN5shape4areaIiEEvv:300
  1: 300
other:250:5
 1: 250
idle:0:0
 1: 0
EOF

cat >build.remarks <<'EOF'
a.c:3:1: remark: 'left' inlined into 'main' with (hotline=1, inliner=ipa, count=30) at callsite main:1:1;
a.c:4:1: remark: 'far' will not be inlined into 'main' with (hotline=1, inliner=ipa, count=7): no body at callsite main:2:1;
a.c:9:1: remark: 'big' will not be inlined into 'main' with (hotline=1, inliner=ipa, count=90): too large at callsite left:1:1 @ main:1:1;
a.c:5:1: remark: 'near' will not be inlined into 'main' with (hotline=1, inliner=ipa, count=3): no body at callsite main:3:1;
EOF

mapfile -t unused < <(seq -f 'unused%g' 20)
link_code before main "${unused[@]}" other rare
link_code after main other rare "${unused[@]}"
write_traces "3 main,other" "1 main,rare,inlined" >run.traces

# ask QUERY INPUT...: puts a query of jq's to the data of their report; $n is the list of names.
ask() {
    hotline report -o - "${@:2}" | sed '1,/id="data"/d; /^<\/script>/,$d' |
        jq -r ".names as \$n | [$1] | join(\", \")"
}

# browse NAME: takes the steps of inputs/NAME.js in Chromium; see browser.js.
browse() {
    node "$TESTSUITE/lib/browser.js" "$SRCDIR/inputs/$1.js"
}

# write_store_report: store.html, of a sampled C++ program whose names and paths are long.
write_store_report() {
    local file=src/storage/engine/index/ordered/skip_list.cc
    local scope=N7company7storage6engine5index7ordered
    local list="${scope}8SkipListISt6vectorIiSaIiEESt4lessIS7_EE"
    local insert="$file;_Z${list}6InsertERKS7_" compare="_Z${list}7CompareERKS7_SC_"
    local flush="_Z${scope}5FlushEv" trim="_Z${scope}4TrimEv"
    local at="/home/builder/checkout/of/the/project/$file" with='with (hotline=1, inliner=ipa'
    cat >store.prof <<EOF
[main]:100000:1
 1: 100000 $insert:5000 $flush:7
[main:1 @ $insert]:300000:5000
 1: 300000
[main:1 @ $insert:2 @ $compare]:200000:90000
 1: 200000
 !Attributes: 1
[main:1 @ $flush]:100000:7
 1: 100000 $compare:4321 $trim:1
[main:1 @ $flush:1 @ $compare]:49999:4321
 1: 49999
[main:1 @ $flush:1 @ $trim]:1:1
 1: 1
[worker:1 @ walk]:150000:3
 1: 150000
[worker:1 @ walk:1 @ walk]:100000:9
 1: 100000
EOF
    cat >store.remarks <<EOF
$at:1207:9: remark: '$compare' inlined into 'main' $with, count=90000) at callsite $insert:2:9 @ main:1:3;
$at:1311:5: remark: '$compare' will not be inlined into '$flush' $with, count=4321): the callee is too large at callsite $flush:1:5;
$at:1312:5: remark: '$trim' will not be inlined into '$flush' $with, count=1): the callee is variadic at callsite $flush:2:5;
EOF
    hotline report -o store.html store.prof store.remarks
}
