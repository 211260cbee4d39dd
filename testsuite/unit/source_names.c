/* The names that GCC and Clang agree on. */
#include "model/source_names.h"

#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

static void assert_gives(char *(*function)(const char *), const char *name, const char *expected)
{
    char *result = function(name);
    assert_string_equal(result, expected);
    free(result);
}

static void both_names_have_one_source_name(void **state)
{
    (void)state;
    static const struct {
        const char *linkage, *in_debug_info, *expected;
    } names[] = {
        {"u.cc;_ZL4stepi.isra.0", "step", "step"},
        {"_ZN12_GLOBAL__N_14stepEi", "step", "step"},
        {"_Z4stepB5cxx11v", "step", "step"},
        {"_ZN1a3BoxIN1b1TEE3getIiEEvv", "get<int>", "get"},
        {"_ZN3BoxIiEC2Ev", "Box", "Box"},
        {"_ZN3BoxIiED1Ev", "~Box", "~Box"},
        {"_ZZ3runiENKUliE_clEi", "operator()", "operator()"},
        {"_ZZN3BoxltEiENK3$_0clIiEEDaT_", "operator()<int>", "operator()"},
        {"_ZltIiEb3BoxT_", "operator<<int>", "operator<"},
        {"_ZlsIiEb3BoxT_", "operator<<<int>", "operator<<"},
        {"_ZN3BoxlsEi", "operator<<", "operator<<"},
        {"_ZN3BoxptEv", "operator->", "operator->"},
        {"_ZN3BoxnaEm", "operator new[]", "operator new[]"},
        {"_ZN3BoxcvN1a1TEEv", "operator T", "operator"},
        {"_Zli2_ky", "operator\"\"_k", "operator\"\"_k"},
        {"_ZZ3runiEN3$_0C2ERKS_", "", ""},
        {"_Z9operatorsv", "operators", "operators"},
    };
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        assert_gives(hl_source_name, names[i].linkage, names[i].expected);
        assert_gives(hl_source_name, names[i].in_debug_info, names[i].expected);
    }
}

static void each_compilers_lambdas_look_alike(void **state)
{
    (void)state;
    assert_gives(hl_portable_name, "_ZZ3runiENK3$_1clEi", "run(int)::$::operator()(int) const");
    assert_gives(hl_portable_name, "u.cc;_ZZ3runiENKUliE0_clEi",
                 "run(int)::$::operator()(int) const");
    assert_gives(hl_portable_name, "u.c;step.part.0", "step");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_names_have_one_source_name),
        cmocka_unit_test(each_compilers_lambdas_look_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
