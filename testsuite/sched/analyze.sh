# The analysis, on fixed data, so that it holds on any CPU.

data=$SRCDIR/inputs/measured.csv
classes() {
    hotline sched analyze "$@" | sed -n 's/^class \([^:]*\):.*/\1/p' | xargs
}

hotline sched analyze --clusters clusters.csv --html page.html "$data" >report
expect_same_file "the report" - report <<'END'
class logic: measured 2.98; the model says 1; affects 700 executions
  cluster 1   crc32   2.98  not 1  runs 700 times

class bits: its members fall into 2 clusters; the model says 1; affects 30 executions
  cluster 0   popcnt   1.00  runs 5000 times
  cluster 1   pdep     3.00  not 1  runs 10 times  (a "quoted", config)  unstable
  cluster 1   pext     3.05  not 1  runs 20 times

class root: measured 20.00; the model says 14; affects 1 executions
  [noise]     sqrt  20.00  not 14  runs 1 times

12 points in 2 clusters; noise: 2; errors or not measured: 1.
Classes: 6; inconsistent: 1; consistent but unlike the model: 2.
The model has no figure for 1 measured point.
END
expect_same_file "the clusters" - clusters.csv <<'END'
cluster_id,opcode_name,config,sched_class,latency
0,shl,,alu,0.99
0,<b>&shift,,shift.none,1.00
0,add,,alu,1.00
0,popcnt,,bits,1.00
0,sub,,alu,1.01
1,crc32,,logic,2.98
1,imul,,multiply,3.00
1,pdep,"a ""quoted"", config",bits,3.00
1,pext,,bits,3.05
[noise],odd,,alu,7.00
[noise],sqrt,,root,20.00
[error],absent,,multiply,
END

expect_equal "four columns suffice, and give no verdict on the model" bits "$(classes clusters.csv)"
expect_equal "with single points as clusters, the outlier splits its class" "alu logic bits root" \
    "$(classes --min-points 1 "$data")"
expect_equal "a wide epsilon joins the clusters" "" "$(classes --epsilon 2.5 clusters.csv)"
expect_equal "a wide tolerance forgives the model" bits "$(classes --tolerance 6 "$data")"
expect_equal "naive clustering splits every class of several opcodes" "alu bits" \
    "$(classes --clustering naive clusters.csv)"
expect_equal "throughput has clusters of its own" "alu bits" \
    "$(classes --mode inverse_throughput "$data")"

{ printf '\xef\xbb\xbf' && head -1 "$data" && echo ',,,' && tail -n +2 "$data" | tac; } |
    sed 's/$/ \r/' | hotline sched analyze --html again.html - >again
check "order, CRLF, a byte-order mark and empty rows change nothing" cmp report again
check "nor do they change the page" cmp page.html again.html

expect_match "the page has a mark that leads to its class" \
    '<a href=#finding-2><circle class=differs.*model 14, measured 20.00' "$(<page.html)"
expect_match "names on the page are text" '&#60;b&#62;&#38;shift' "$(<page.html)"
expect_no_match "the page fetches nothing" 'src=|https?:|<link|<b>&shift' "$(<page.html)"

refuses() {
    printf '%b' "$3" >bad
    expect_failure "$1" 1 "$2" hotline sched analyze --clusters clusters.csv bad
}
header='opcode_name,config,sched_class,latency\n'
refuses "an empty file" 'bad: .*empty' ''
refuses "no rows" 'none of its 0 points' "$header"
refuses "only errors" 'none of its 1 points' "${header}add,,alu,\n"
refuses "other separators" "^bad:1: no column 'opcode_name'" 'opcode_name;config\n'
refuses "a row cut short" '^bad:3: 2 fields' "${header}add,,alu,1\nsub,"
refuses "a word for a number" "^bad:2: latency is 'nan'" "${header}add,,alu,nan\n"
refuses "an open quotation" '^bad:2: a quoted field does not end' "${header}add,\"x,alu,1\nsub,,alu,1\n"
refuses "a profile" 'but this is .*profile' 'main:10:1\n 1: 10\n'
refuses "other YAML" '^bad:2: expected a benchmark' '---\nname: x\n'
refuses "broken YAML" '^bad:[0-9]+: ' '---\nmode: [latency\n'
expect_equal "a failure leaves the old output" 13 "$(wc -l <clusters.csv)"
expect_failure "a bad option value" 2 'epsilon takes a number' hotline sched analyze --epsilon x "$data"

benchmark() {
    printf -- '---\nmode: %s\nkey: {instructions: [%s]}\nmeasurements: [%s]\nerror: "%s"\n...\n' "$@"
}
{
    benchmark latency 'ADD32rr EAX' '{key: latency, value: 1}' ''
    benchmark latency UD2 '' 'illegal instruction'
    benchmark uops 'ADD32rr EAX' '{key: P0, value: 0.5}, {key: P1, value: 0.5}' ''
} >mixed.yaml
expect_failure "YAML of two modes" 1 'mixed.yaml:14: .*--mode' hotline sched analyze mixed.yaml
clusters_of() {
    hotline sched analyze --min-points 1 --clusters - --mode "$1" mixed.yaml 2>/dev/null | xargs
}
expect_equal "a failed benchmark is an error" \
    'cluster_id,opcode_name,config,sched_class,latency 0,ADD32rr,,,1.00 [error],UD2,,,' \
    "$(clusters_of latency)"
expect_equal "each port is a dimension" \
    'cluster_id,opcode_name,config,sched_class,P0,P1 0,ADD32rr,,,0.50,0.50' "$(clusters_of uops)"

{ echo 'mode: latency' && printf 'key: ' && head -c 100000 /dev/zero | tr '\0' '['; } >deep.yaml
expect_failure "YAML nested 100,000 deep" 1 '^deep.yaml:2: .*limit of 64' hotline sched analyze deep.yaml
