/* Walks a query for one record.  An operation on the wrong types gives null. */
#include "logq.h"

#include <string.h>

/* `*` is any run of characters, and `?` is any one. */
static bool glob_matches(struct value text, struct value pattern)
{
    size_t t = 0, p = 0, after_star = 0, retry = 0;
    while (t < text.length) {
        if (p < pattern.length && pattern.text[p] == '*') {
            after_star = ++p;
            retry = t;
        } else if (p < pattern.length &&
                   (pattern.text[p] == '?' || pattern.text[p] == text.text[t])) {
            p++;
            t++;
        } else if (after_star) {
            p = after_star;
            t = ++retry;
        } else {
            return false;
        }
    }
    while (p < pattern.length && pattern.text[p] == '*')
        p++;
    return p == pattern.length;
}

static struct value concatenate(struct value a, struct value b, struct arena *arena)
{
    char *text = arena_take(arena, a.length + b.length);
    memcpy(mempcpy(text, a.text, a.length), b.text, b.length);
    return make_string(text, a.length + b.length);
}

static struct value calculate(enum operation operation, struct value a, struct value b,
                              struct arena *arena)
{
    bool strings = a.type == STRING && b.type == STRING;
    if (operation == MATCHES)
        return make_boolean(strings && glob_matches(a, b));
    if (operation == ADD && strings)
        return concatenate(a, b, arena);
    if (a.type != NUMBER || b.type != NUMBER || (operation == DIVIDE && b.number == 0))
        return (struct value){NOTHING};
    switch (operation) {
    case ADD:
        return make_number(a.number + b.number);
    case SUBTRACT:
        return make_number(a.number - b.number);
    case MULTIPLY:
        return make_number(a.number * b.number);
    default:
        return make_number(a.number / b.number);
    }
}

static struct value combine(enum operation operation, struct value a, struct value b,
                            struct arena *arena)
{
    switch (operation) {
    case EQUAL:
        return make_boolean(compare_values(a, b) == 0);
    case UNEQUAL:
        return make_boolean(compare_values(a, b) != 0);
    case LESS:
        return make_boolean(compare_values(a, b) < 0);
    case AT_MOST:
        return make_boolean(compare_values(a, b) <= 0);
    case GREATER:
        return make_boolean(compare_values(a, b) > 0);
    case AT_LEAST:
        return make_boolean(compare_values(a, b) >= 0);
    default:
        return calculate(operation, a, b, arena);
    }
}

struct value evaluate(const struct query *query, struct value record, struct arena *arena)
{
    struct value left = query->left ? evaluate(query->left, record, arena) : record;
    switch (query->operation) {
    case CONSTANT:
        return query->constant;
    case FIELD:
        return member_of(left, query->constant);
    case CALL:
        return query->function(left, arena);
    case NOT:
        return make_boolean(!is_true(left));
    case OR:
        return is_true(left) ? left : evaluate(query->right, record, arena);
    case AND:
        return is_true(left) ? evaluate(query->right, record, arena) : left;
    default:
        return combine(query->operation, left, evaluate(query->right, record, arena), arena);
    }
}
