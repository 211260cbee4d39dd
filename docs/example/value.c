/* JSON values: making, copying, comparing and hashing them. */
#include "logq.h"

#include <string.h>

const char *const type_names[TYPE_COUNT] = {"null",   "boolean", "number",
                                            "string", "array",   "object"};

struct value make_boolean(bool truth)
{
    return (struct value){BOOLEAN, .number = truth};
}

struct value make_number(double number)
{
    return (struct value){NUMBER, .number = number};
}

struct value make_string(const char *text, size_t length)
{
    return (struct value){STRING, length, .text = text};
}

struct value copy_value(struct value value, struct arena *arena)
{
    if (value.type == STRING)
        value.text = memcpy(arena_take(arena, value.length), value.text, value.length);
    if (value.type == ARRAY || value.type == OBJECT)
        for (struct member **link = &value.members; *link; link = &(*link)->next) {
            struct member *copy = arena_take(arena, sizeof *copy);
            *copy = (struct member){copy_value((*link)->key, arena),
                                    copy_value((*link)->value, arena), (*link)->next};
            *link = copy;
        }
    return value;
}

struct value member_of(struct value object, struct value key)
{
    if (object.type == OBJECT)
        for (const struct member *member = object.members; member; member = member->next)
            if (member->key.length == key.length && compare_values(member->key, key) == 0)
                return member->value;
    return (struct value){NOTHING};
}

bool is_true(struct value value)
{
    return value.type == BOOLEAN || value.type == NUMBER ? value.number != 0 : value.length > 0;
}

static int compare_members(const struct member *a, const struct member *b)
{
    for (; a && b; a = a->next, b = b->next) {
        int order = compare_values(a->key, b->key);
        if (order == 0)
            order = compare_values(a->value, b->value);
        if (order != 0)
            return order;
    }
    return (a != NULL) - (b != NULL);
}

int compare_values(struct value a, struct value b)
{
    if (a.type != b.type)
        return a.type < b.type ? -1 : 1;
    if (a.type == ARRAY || a.type == OBJECT)
        return compare_members(a.members, b.members);
    if (a.type != STRING)
        return (a.number > b.number) - (a.number < b.number);
    int order = memcmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

uint64_t hash_value(struct value value)
{
    uint64_t hash = value.type, bits;
    if (value.type == STRING) {
        for (size_t i = 0; i < value.length; i++)
            hash = mix(hash, (unsigned char)value.text[i]);
    } else if (value.type == ARRAY || value.type == OBJECT) {
        for (const struct member *member = value.members; member; member = member->next)
            hash = mix(hash, hash_value(member->value));
    } else if (value.number != 0) {
        memcpy(&bits, &value.number, sizeof bits);
        hash = mix(hash, bits >> 32 ^ bits);
    }
    return hash;
}
