/* Temporal traces: the text format, and the sample that merging keeps. */
#include "formats/traces_text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define TAG ":temporal_prof_traces\n"

static struct hl_error error;

static bool parse(struct hl_traces *traces, const char *text, size_t size)
{
    return hl_traces_read(traces, &(struct hl_input){"t", text, size, false}, &error);
}

/* NULL if the traces are refused. */
static char *print(const struct hl_traces *traces)
{
    char path[] = "/tmp/hotline-traces-XXXXXX";
    close(mkstemp(path));
    struct hl_input input;
    char *text = NULL;
    if (hl_traces_save(traces, path, &error) && hl_input_open(&input, path, &error)) {
        text = hl_copy_text(input.data, input.size);
        hl_input_close(&input);
    }
    unlink(path);
    return text;
}

static void add(struct hl_traces *traces, uint64_t weight, const char *label, unsigned function)
{
    char *name = hl_format("f%u", function);
    hl_trace_append(traces, hl_traces_add(traces, weight, label), hl_text_of(name));
    free(name);
}

static void weights_and_labels_survive_writing(void **state)
{
    (void)state;
    const char text[] = ":ir\n" TAG "3\n7\n# family: cold start\n3\nmain, u.c;init,\n"
                        "0\n,\n# label: b\n5\nmain\n\n"
                        "main\n0x10\n2\n1\n1\n$1\n0x3\n1\n0\n1\n2\na:1\nb:2\n\nf\n1\n1\n1\n";
    struct hl_traces first = {0}, second = {0};
    assert_true(parse(&first, text, strlen(text)));
    char *written = print(&first);
    assert_true(parse(&second, written, strlen(written)));
    assert_int_equal(second.count, 3);
    assert_int_equal(second.seen, 7);
    assert_string_equal(second.items[0].label, "cold start");
    assert_int_equal(second.items[0].weight, 3);
    assert_string_equal(second.names.items[second.items[0].functions.items[1]], "u.c;init");
    assert_null(second.items[1].label);
    assert_int_equal(second.items[1].functions.count, 0);
    assert_string_equal(second.items[2].label, "b");

    /* However the file is cut within its traces, that is noticed. */
    for (size_t size = 0; size < (size_t)(strstr(written, "\n\nmain") - written); size++)
        assert_false(parse(&second, written, size));
    free(written);
    hl_traces_free(&first);
    hl_traces_free(&second);
}

static void damage_is_reported_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "t: expected temporal traces, but this is an empty file"},
        {"main:10:1\n 1: 10\n", "t: expected temporal traces, but this is a sample profile"},
        {"some words\n", "t:1: not temporal traces"},
        {"\xfflprofi\x81", "t: expected temporal traces, but this is an LLVM instrumentation"},
        {TAG "many\n", "t:2: expected the number of traces, found 'many'"},
        {TAG "1\n1\n-1\nf\n", "t:4: expected the weight"},
        {TAG "99999999999\n1\n1\nf\n", "t:5: the file is cut short"},
        {TAG "1\n1\n1\nf\n1\ng,h\n", "t:7: expected a function's hash; are there more traces"},
        {TAG "2\n2\n1\nf,g,\n1\nf,lo", "t:7: the last trace is cut short"},
    };
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        struct hl_traces traces = {0};
        assert_false(parse(&traces, cases[i][0], strlen(cases[i][0])));
        assert_memory_equal(error.message, cases[i][1], strlen(cases[i][1]));
        hl_traces_free(&traces);
    }
}

static void a_name_with_a_comma_is_refused(void **state)
{
    (void)state;
    struct hl_traces traces = {0};
    hl_trace_append(&traces, hl_traces_add(&traces, 1, NULL), hl_text_of("f<a,b>"));
    assert_null(print(&traces));
    assert_non_null(strstr(error.message, "'f<a,b>'"));
    hl_traces_free(&traces);
}

static void a_sample_keeps_each_label_s_weight_in_any_order(void **state)
{
    (void)state;
    char *texts[2];
    for (unsigned backwards = 0; backwards < 2; backwards++) {
        struct hl_traces traces = {0};
        for (unsigned i = 0; i <= 200; i++) {
            unsigned n = backwards ? 200 - i : i;
            add(&traces,
                n == 200 ? 5000
                : n % 2  ? 9
                         : 1,
                n == 200 ? "huge"
                : n % 2  ? "often"
                         : "rare",
                n);
        }
        assert_int_equal(hl_traces_sample(&traces, 11), 190);
        uint64_t weights[128] = {0};
        HL_EACH(trace, traces)
            weights[(int)trace->label[0]] += trace->weight;
        assert_int_equal(traces.count, 11);
        assert_int_equal(traces.seen, 201);
        assert_int_equal(weights['h'], 5000);
        assert_int_equal(weights['o'], 900);
        assert_int_equal(weights['r'], 100);
        texts[backwards] = print(&traces);
        hl_traces_free(&traces);
    }
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void appending_favours_neither_old_nor_new(void **state)
{
    (void)state;
    struct hl_traces traces = {0};
    for (unsigned i = 0; i < 1000; i++) {
        add(&traces, 1, i < 500 ? "early" : "late", i);
        hl_traces_sample(&traces, 50);
    }
    uint64_t early = 0, total = 0;
    HL_EACH(trace, traces) {
        early += trace->label[0] == 'e' ? trace->weight : 0;
        total += trace->weight;
    }
    assert_int_equal(total, 1000);
    assert_in_range(early, 350, 650);
    hl_traces_free(&traces);
}

static void copies_are_folded_and_weightless_traces_go_first(void **state)
{
    (void)state;
    struct hl_traces traces = {0};
    for (unsigned i = 0; i < 6; i++)
        add(&traces, i < 3 ? 2 : 0, NULL, i < 3 ? 9 : i);
    assert_int_equal(hl_traces_sample(&traces, 4), 0);
    assert_int_equal(hl_traces_sample(&traces, 2), 2);
    assert_int_equal(hl_traces_sample(&traces, 1), 1);
    assert_int_equal(traces.items[0].weight, 6);
    hl_traces_free(&traces);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_and_labels_survive_writing),
        cmocka_unit_test(damage_is_reported_with_its_line),
        cmocka_unit_test(a_name_with_a_comma_is_refused),
        cmocka_unit_test(a_sample_keeps_each_label_s_weight_in_any_order),
        cmocka_unit_test(appending_favours_neither_old_nor_new),
        cmocka_unit_test(copies_are_folded_and_weightless_traces_go_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
