#include "binary/compiler.h"

#include "binary/section.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 400 };

/* A compiler that was built from a checkout may name it, as in "clang version 22 (/src/llvm)".  So
   a string ends before its first word that has a slash, or a character that is not printable. */
static struct hl_text without_paths(struct hl_text string)
{
    size_t word = 0;
    for (size_t i = 0; i < string.length; i++) {
        char letter = string.start[i];
        if (letter == '/' || letter < ' ' || letter > '~')
            string.length = word;
        else if (letter == ' ')
            word = i;
    }
    return hl_text_trim(string);
}

/* The section also has the linker's name, and whatever the source puts there with #ident. */
static bool is_from_compiler(struct hl_text string)
{
    static const char clang[] = "clang version ";
    return memmem(string.start, string.length, clang, strlen(clang)) ||
           hl_text_take_prefix(&string, "GCC: ");
}

char *hl_binary_compiler(const struct hl_binary *binary)
{
    char *all = hl_copy_text("", 0);
    binary = hl_binary_with_section(binary, ".comment");
    if (!binary)
        return all;
    struct hl_error ignored;
    struct hl_cursor cursor =
        hl_section_cursor(hl_section_next(binary->elf, NULL, ".comment"), binary->path, &ignored);
    while (hl_cursor_more(&cursor)) {
        struct hl_text string = without_paths(hl_cursor_string(&cursor));
        if (!string.length || !is_from_compiler(string) || strlen(all) + string.length > MAX_LENGTH)
            continue;
        char *longer = hl_format("%s%s%.*s", all, *all ? "; " : "", HL_TEXT_ARGUMENTS(string));
        free(all);
        all = longer;
    }
    return all;
}
