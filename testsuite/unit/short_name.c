/* The names that fit a frame. */
#include "report/short_name.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static void expect_short(const char *identity, const char *expected)
{
    char *name = hl_short_name(identity);
    assert_string_equal(name, expected);
    free(name);
}

static void paths_go_and_suffixes_stay(void **state)
{
    (void)state;
    expect_short("src/a.c;step", "step");
    expect_short("src/a.cc;_ZN12_GLOBAL__N_14stepEv.part.0", "step.part.0");
    expect_short("not(mangled)<at all>", "not(mangled)<at all>");
}

static void types_go(void **state)
{
    (void)state;
    expect_short("_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back");
    expect_short("_ZN5shape4areaIiEEvv", "shape::area");
    expect_short("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEED2Ev",
                 "std::basic_string::~basic_string");
    expect_short("_ZN1A4nameB5cxx11Ev", "A::name");
    expect_short("_ZZNK1A1fEiENKUlcE_clEc", "A::f::{lambda#1}::operator()");
}

static void operators_keep_their_brackets(void **state)
{
    (void)state;
    expect_short("_ZNKSt4lessIiEclERKiS2_", "std::less::operator()");
    expect_short("_ZlsIiEvR1AT_", "operator<<");
    expect_short("_ZltIiEbR1AT_", "operator<");
    expect_short("_ZN1AIiEptEv", "A::operator->");
    expect_short("_ZN1AIXadL_ZN1BgtEiEEE1fEv", "A::f");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_go_and_suffixes_stay),
        cmocka_unit_test(types_go),
        cmocka_unit_test(operators_keep_their_brackets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
