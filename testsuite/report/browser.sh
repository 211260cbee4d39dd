# shellcheck shell=bash
# The page as headless Chromium shows it.  In what `visit` prints, braces stand for angle brackets.
require_tool chromium
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --user-data-dir="$PWD/browser")
((EUID)) || browser+=(--no-sandbox) # it does not start as root otherwise

# visit INPUT...: opens their report, and takes the steps that standard input gives.
visit() {
    hotline report -o page.html "$@"
    { echo '<script>{' && cat "$SRCDIR/inputs/visitor.js" - && echo 'leave()}</script>'; } >>page.html
    "${browser[@]}" --dump-dom "file://$PWD/page.html" 2>browser.log >seen
}

expect_seen() {
    expect_equal "$1" "$2" "$(sed -n "s/^$1: //p" seen)"
}

markup='</script><!--<img/src=x/onerror=document.title=1>"\é'
printf '%s\n' "$markup:750:1" ' 1: 750' >markup.prof
visit nested.prof markup.prof build.remarks run.traces before after <<'EOF'
see("frames", widths().filter(text => !text.includes("script")));
see("markup stays text", `${all("img").length} ${texts("#functions tr:first-child td:last-child")}`);
frame("void shape::area<int>()").click();
see("a click widens", widths());
frame("all").click();
see("and leads back", all(".frame").length);
see("match", texts("#match .bar + p").split("|")[0]);
all("#reasons tbody tr")[1].click();
see("a reason filters the calls", texts("#calls td:nth-child(2)"));
type("NEAR");
see("so does the search", texts("#calls td:nth-child(2)"));
type("small");
see("which also marks frames", `${texts(".found")} ${texts("#functions td")}`);
for (const [index, canvas] of all("canvas").entries()) {
  const alpha = cell => canvas.getContext("2d").getImageData(cell % 16 * 64, (cell >> 4) * 64, 1, 1).data[3];
  see(`map ${index}`, [...Array(23).keys()].filter(cell => alpha(cell) > 100));
}
see("nothing is missing", all(".missing-input").length);
EOF
expect_seen frames "all 100,main 50,void shape::area{int}() 45,small 10,other 13"
expect_seen "markup stays text" "0 $(tr '<>' '{}' <<<"$markup")"
expect_seen "a click widens" "main 100,all 100,void shape::area{int}() 100,small 22"
expect_seen "and leads back" 6
expect_seen match "17.5% found by name (2 functions)82.5% not found (3 functions)"
expect_seen "a reason filters the calls" "far|near"
expect_seen "so does the search" near
expect_seen "which also marks frames" "small 10.0%|200|200|a.c;small"
expect_seen "map 0" 0,21,22
expect_seen "map 1" 0,1,2
expect_seen "nothing is missing" 0

awk 'BEGIN { for (i = 1; i <= 100000; i++) printf "f%d:%d:1\n 1: %d\n", i, 1e7 / i, 1e7 / i }' >large.prof
visit large.prof <<'EOF'
see("100,000 functions take few elements", all("*").length < 500);
see("the rest has one frame", texts(".rest"));
document.querySelector("#functions button").click();
see("the table grows", texts("#functions button"));
type("f99999");
see("the coldest can be found", texts("#functions td"));
see("missing inputs are named", texts(".missing-input").replace(/To fill this in, give | \(.*?\)/g, ""));
EOF
expect_seen "100,000 functions take few elements" true
expect_seen "the rest has one frame" "smaller ones"
expect_seen "the table grows" "Show more (99,785 left)"
expect_seen "the coldest can be found" "0.0%|100|1|f99999"
expect_seen "missing inputs are named" \
    "a binary of today's source.|remarks.|traces and the binary as linked before and after ordering."
