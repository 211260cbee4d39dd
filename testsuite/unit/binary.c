/* Reading a linked file: this test program itself, which holds an identity section made by hand. */
#include "binary/symbols.h"
#include "model/identity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A static function's clone and cold part, a part of an external one, a gap, and two aliases. */
__asm__(".pushsection .text\n"
        ".type listed.isra.0, @function; listed.isra.0: nop; ret; .size listed.isra.0, 2\n"
        ".type listed.cold, @function; listed.cold: ret; .size listed.cold, 1\n"
        ".type outer.part.0, @function; outer.part.0: ret; .size outer.part.0, 1\n"
        "nop\n"
        ".globl outer; .type outer, @function; .type alias, @function; outer: alias: nop; ret\n"
        ".type last, @function; last: ret; .size last, 1\n"
        ".section " HL_IDENTITY_SECTION ", \"\", @progbits\n"
        ".byte 1, 8; .string \"deep/file.c\"; .byte 1; .quad listed.isra.0\n"
        ".string \"listed.isra.0\"\n"
        ".popsection");
void outer(void);

static void symbols_have_their_identities(void **state)
{
    (void)state;
    struct hl_error error;
    struct hl_symbols symbols;
    struct hl_binary *binary = hl_binary_open("/proc/self/exe", &error);
    assert_non_null(binary);
    assert_true(hl_symbols_read(&symbols, binary, &error));
    uint64_t start = 0;
    HL_EACH(symbol, symbols)
        if (hl_text_is(hl_text_of(symbol->name), "listed.isra.0"))
            start = symbol->address;

    assert_memory_equal(hl_binary_code(binary, start + 5).start, (const void *)outer, 2);
    assert_string_equal(hl_symbols_find(&symbols, start + 1)->identity, "deep/file.c;listed");
    assert_string_equal(hl_symbols_find(&symbols, start + 2)->identity, "deep/file.c;listed");
    assert_true(hl_symbol_is_fragment(hl_symbols_find(&symbols, start + 2)));
    assert_string_equal(hl_symbols_find(&symbols, start + 3)->identity, "outer");
    assert_null(hl_symbols_find(&symbols, start + 4));
    const struct hl_symbol *unsized = hl_symbols_find(&symbols, start + 6);
    assert_string_equal(unsized->name, "outer");
    assert_int_equal(unsized->size, 2);
    assert_string_equal(hl_symbols_next_alias(&symbols, unsized)->name, "alias");
    hl_symbols_free(&symbols);
    hl_binary_close(binary);
}

static void other_files_are_refused_by_name(void **state)
{
    (void)state;
    struct hl_error error;
    assert_null(hl_binary_open("/dev/null", &error));
    assert_string_equal(error.message, "/dev/null: not an ELF file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_have_their_identities),
        cmocka_unit_test(other_files_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
