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
