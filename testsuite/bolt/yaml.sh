# shellcheck shell=bash
# Merging and showing BOLT's YAML.

cat >a.yaml <<'END'
---
header:
  profile-version: 1
  binary-name:     app
  profile-flags:   [ lbr ]
functions:
  - name:            'it''s: #1'
    fid:             7
    hash:            0x0
    exec:            2
    nblocks:         0
  - name:            main
    fid:             3
    hash:            0xAB
    exec:            1
    extern:          1
    nblocks:         4
    blocks:
      - bid:             0
        insns:           5
        calls:           [ { off: 0x4, fid: 7, cnt: 2, pp: 3, ind: true } ]
        succ:            [ { bid: 2, cnt: 4, mis: 1 }, { bid: 1, cnt: 6 } ]
        probes:          [ { blk: [ 1, 2 ] }, {  } ]
pseudo_probe_desc:
  gs:              [ 0xE413754A191DB537 ]
...
END
cat >expected <<'END'
---
header:
  profile-version: 1
  binary-name: 'app'
  profile-flags: [lbr]
  dfs-order: true
  hash-func: std-hash
functions:
- name: 'main'
  fid: 3
  hash: 0xAB
  exec: 4
  extern: 4
  nblocks: 4
  blocks:
  - bid: 0
    insns: 5
    calls: [{off: 0x4, fid: 7, cnt: 8, pp: 3, ind: true}]
    succ: [{bid: 2, cnt: 16, mis: 4}, {bid: 1, cnt: 24}]
    probes: [{blk: [1, 2]}, {}]
- name: 'it''s: #1'
  fid: 7
  hash: 0x0
  exec: 8
  nblocks: 0
pseudo_probe_desc: {gs: [0xE413754A191DB537]}
...
END
{ printf '\xef\xbb\xbf' && sed 's/$/ \r/' a.yaml; } >windows.yaml
hotline merge -o sum a.yaml --weighted 3,windows.yaml
expect_same_file "counts add up, and everything else is kept" expected sum

sed 's/bid: 2, cnt/bid: 3, cnt/' a.yaml >b.yaml
hotline merge -o ab a.yaml b.yaml
hotline merge -o ba b.yaml a.yaml
expect_match "successors are matched by block" \
    'succ: \[\{bid: 1, cnt: 12\}, \{bid: 2, cnt: 4, mis: 1\}, \{bid: 3, cnt: 4, mis: 1\}\]' "$(<ab)"
expect_same_file "the order of the inputs does not matter" ab ba
expect_equal "nor does it that they were concatenated" "$(<ab)" "$(cat a.yaml b.yaml | hotline merge -o - -)"

while IFS='|' read -r name edit message; do
    sed "$edit" a.yaml >bad.yaml
    expect_failure "$name is refused" 1 "^bad.yaml:$message" hotline merge -o sum a.yaml bad.yaml
done <<'END'
another flow graph|s/0xAB/0xAC/|12: 'main' has hash 0xAC and 4 blocks, but earlier had 0xAB
another id|s/fid: *3/fid: 4/|12: 'main' has fid 4, but earlier 'main' had fid 3
another function with the id|s/main/other/|12: 'other' has fid 3, but earlier 'main' had fid 3
another kind of count|s/lbr/sample/|3: its profile-flags is \[sample\]
another version|s/version: 1/version: 2/|3: profile-version 2 is unknown
an unknown key|s/insns/length/|20: a block has no key 'length'
a repeated key|s/extern/exec/|16: a function has only one 'exec'
a missing key|/insns/d|19: a block needs 'insns'
a negative count|s/cnt: 6/cnt: -6/|22: 'cnt' takes a whole number
an alias|s/0xAB/*a/|14: expected a number
a file that was cut short|22{s/, mis.*//;q}|23: did not find expected
a byte that is not UTF-8|s/main/\xff/|12: invalid leading UTF-8
END
expect_same_file "a failure leaves the old file" expected sum

{ sed '/probes/,$d' a.yaml && printf '        probes: %s\n' "$(printf '[%.0s' {1..100000})"; } >deep.yaml
expect_failure "nesting 100,000 deep is refused" 1 '^deep.yaml:23: this is nested more than' \
    hotline show deep.yaml
sed 's/nblocks: *4/nblocks: 1152921504606846976/' a.yaml >huge.yaml
expect_match "a count of 2^60 blocks costs nothing" 'blocks: +1152921504606846976' \
    "$(hotline show -f main huge.yaml)"

expect_match "the summary has totals and entries" '100.00% +12 +1 +main$' "$(hotline show a.yaml)"
expect_match "a call is shown by its callee" "2 +0 +block 0\+0x4 +it's: #1" \
    "$(hotline show -f main a.yaml)"
expect_failure "YAML and fdata do not mix" 1 'cannot be merged' \
    hotline merge -o sum a.yaml - <<<'1 f 0 1 g 0 0 1'
