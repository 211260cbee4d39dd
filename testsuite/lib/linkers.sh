# shellcheck shell=bash
# One program for the tests of each linker's format.  It leaves objects and app.traces.
# shellcheck source=ordering.sh
source "$TESTSUITE/lib/ordering.sh"

{
    c_functions one two three | sed '2s/^/static /'
    echo 'int main(int argc, char **argv) { return one(two(three(argc))) != 12; }'
} >app.c
"$GCC" -O2 -fPIC -ffunction-sections -c app.c
traces '1:three,main,app.c;two,one' >app.traces

# links_in_order NAME FLAG...
links_in_order() {
    local mode
    for mode in -pie -no-pie -shared; do
        "$GCC" $mode "${@:2}" app.o -o app
        expect_equal "$1 orders with $mode" 'three main two one' "$(order_of app main one two three)"
        [[ $mode == -shared ]] || check "$1 gives a program that runs with $mode" ./app
    done
}
