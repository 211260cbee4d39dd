/* The demangler can leave out the return type and the parameters, but not the template arguments,
   which are what makes a name long.  So they are cut from its output, along with the parameters of
   any function that encloses a lambda.  The same brackets also spell operators, which are kept. */
#include "report/short_name.h"

#include "model/identity.h"
#include "support/memory.h"

#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

/* The length of "operator<<" or the like at `text`, or 0. */
static size_t operator_length(const char *text)
{
    static const char *const symbols[] = {"()", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "<=",  ">=",  "->",  "<",   ">"};
    struct hl_text rest = {text, strnlen(text, sizeof "operator<=>")};
    if (hl_text_take_prefix(&rest, "operator"))
        for (size_t i = 0; i < HL_LENGTH(symbols); i++)
            if (hl_text_take_prefix(&rest, symbols[i]))
                return rest.start - text;
    return 0;
}

/* Returns what follows the bracket that closes the one at `text`.  Within parentheses, an angle
   bracket may be a comparison. */
static const char *skip_brackets(const char *text)
{
    size_t angles = 0, parentheses = 0;
    do {
        if (*text == '(' || *text == ')')
            parentheses += *text == '(' ? 1 : -1;
        else if (!parentheses && (*text == '<' || *text == '>'))
            angles += *text == '<' ? 1 : -1;
        text += operator_length(text) ? operator_length(text) : 1;
    } while (*text && (angles || parentheses));
    return text;
}

/* The length of what says nothing to a reader at `text`, or 0. */
static size_t noise_length(const char *text)
{
    static const char *const words[] = {"(anonymous namespace)::", "__cxx11::", "[abi:cxx11]"};
    for (size_t i = 0; i < HL_LENGTH(words); i++)
        if (!strncmp(text, words[i], strlen(words[i])))
            return strlen(words[i]);
    if (!strncmp(text, " const::", strlen(" const::")))
        return strlen(" const");
    if (!strncmp(text, " <", strlen(" <"))) /* as in "operator< <int>" */
        return 1;
    return *text == '<' || *text == '(' ? skip_brackets(text) - text : 0;
}

static void abridge(char *name)
{
    char *end = name;
    for (const char *next = name; *next;) {
        size_t noise = noise_length(next), kept = operator_length(next);
        kept = noise ? 0 : kept ? kept : 1;
        memmove(end, next, kept);
        end += kept;
        next += noise + kept;
    }
    *end = '\0';
}

char *hl_short_name(const char *identity)
{
    struct hl_text function = hl_bare_name(hl_text_of(identity));
    char *linkage = hl_copy_text(function.start, function.length);
    char *plain = cplus_demangle(linkage, DMGL_ANSI);
    if (plain)
        abridge(plain);
    char *name = hl_format("%s%s", plain ? plain : linkage, function.start + function.length);
    free(plain);
    free(linkage);
    return name;
}
