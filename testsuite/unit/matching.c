/* Which known identity a name from another build or tool is taken for. */
#include "analysis/matching.h"
#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

static const char *const known[] = {
    "main.cold",      "main",           "x/a.c;init", "y/a.c;init",   "src/b.c;only",
    "x/a.c;f.isra.0", "x/a.c;f.part.0", "both",       "lib/c.c;both", "main",
};

static const struct {
    const char *query;
    enum hl_match kind;
    size_t value;
} cases[] = {
    {"main", HL_MATCH_EXACT, 1},
    {"main.cold", HL_MATCH_EXACT, 0},
    {"main.constprop.3", HL_MATCH_EXACT, 1},
    {"y/a.c;init", HL_MATCH_EXACT, 3},
    {"x/a.c;f", HL_MATCH_EXACT, 5},
    {"both", HL_MATCH_EXACT, 7},
    {"f.part.0", HL_MATCH_BARE, 6},
    {"only.lto_priv.0", HL_MATCH_BARE, 4},
    {"m.c;main", HL_MATCH_BARE, 1},
    {"b.c;only", HL_MATCH_PATH_TAIL, 4},
    {"../top/y/a.c;init", HL_MATCH_PATH_TAIL, 3},
    {"moved/b.c;only", HL_MATCH_FILE_NAME, 4},
    {"init", HL_MATCH_AMBIGUOUS, 0},
    {"a.c;init", HL_MATCH_AMBIGUOUS, 0},
    {"z/a.c;init", HL_MATCH_AMBIGUOUS, 0},
    {"other.c;only", HL_MATCH_NONE, 0},
    {"src/ab.c;only", HL_MATCH_NONE, 0},
    {"absent", HL_MATCH_NONE, 0},
    {"", HL_MATCH_NONE, 0},
};

static void each_name_finds_its_best_match(void **state)
{
    (void)state;
    struct hl_matcher *matcher = hl_matcher_new();
    for (size_t i = 0; i < HL_LENGTH(known); i++)
        hl_matcher_add(matcher, hl_text_of(known[i]), i);
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        size_t value = 0;
        enum hl_match kind = hl_matcher_find(matcher, hl_text_of(cases[i].query), &value);
        if (kind != cases[i].kind || value != cases[i].value)
            fail_msg("'%s' gave kind %d and value %zu", cases[i].query, kind, value);
    }
    hl_matcher_free(matcher);
}

static void many_statics_of_one_name_stay_apart(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    struct hl_matcher *matcher = hl_matcher_new();
    for (size_t i = 0; i < COUNT; i++) {
        char *identity = hl_format("old/d%zu/main.c;init", i);
        hl_matcher_add(matcher, hl_text_of(identity), i);
        free(identity);
    }
    for (size_t i = 0, value; i < COUNT; i++) {
        char *identity = hl_format("new/d%zu/main.c;init", i);
        assert_int_equal(hl_matcher_find(matcher, hl_text_of(identity), &value),
                         HL_MATCH_FILE_NAME);
        assert_int_equal(value, i);
        free(identity);
    }
    hl_matcher_free(matcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_finds_its_best_match),
        cmocka_unit_test(many_statics_of_one_name_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
