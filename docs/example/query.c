/* Parses expressions such as `status >= 500 and lower(client.agent) ~ "*bot*"`, by precedence
   climbing. */
#include "logq.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    const char *text, *at;
    struct arena *arena;
};

enum { COMPARISON = 3 };

/* A spelling comes before those that begin it. */
static const struct infix {
    const char *spelling;
    enum operation operation;
    int precedence;
} infixes[] = {{"or", OR, 1},       {"and", AND, 2},
               {"==", EQUAL, 3},    {"!=", UNEQUAL, 3},
               {"<=", AT_MOST, 3},  {"<", LESS, 3},
               {">=", AT_LEAST, 3}, {">", GREATER, 3},
               {"~", MATCHES, 3},   {"+", ADD, 4},
               {"-", SUBTRACT, 4},  {"*", MULTIPLY, 5},
               {"/", DIVIDE, 5},    {0}};

static struct query *parse_expression(struct parser *parser, int precedence);

const char *spelling_of(enum operation operation)
{
    const struct infix *infix = infixes;
    while (infix->spelling && infix->operation != operation)
        infix++;
    return infix->spelling;
}

static _Noreturn void reject(const struct parser *parser, const char *problem)
{
    fatal("%s\n    %s\n    %*s^", problem, parser->text, (int)(parser->at - parser->text), "");
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool accept(struct parser *parser, const char *token)
{
    size_t length = strlen(token);
    parser->at += strspn(parser->at, " \t\n");
    if (strncmp(parser->at, token, length) != 0 ||
        (is_name_character(*token) && is_name_character(parser->at[length])))
        return false;
    parser->at += length;
    return true;
}

static struct query *make(struct parser *parser, struct query query)
{
    return memcpy(arena_take(parser->arena, sizeof query), &query, sizeof query);
}

static struct value parse_name(struct parser *parser)
{
    const char *start = parser->at;
    while (is_name_character(*parser->at))
        parser->at++;
    if (parser->at == start)
        reject(parser, "expected a name");
    return make_string(start, (size_t)(parser->at - start));
}

static struct query *parse_parenthesised(struct parser *parser)
{
    struct query *inner = parse_expression(parser, 0);
    if (!accept(parser, ")"))
        reject(parser, "expected a closing parenthesis");
    return inner;
}

static struct query *parse_field_or_call(struct parser *parser)
{
    struct query *query = make(parser, (struct query){FIELD, .constant = parse_name(parser)});
    if (accept(parser, "(")) {
        query->operation = CALL;
        query->function = find_function(query->constant);
        if (!query->function)
            reject(parser, "no such function");
        query->left = parse_parenthesised(parser);
    }
    while (accept(parser, "."))
        query = make(parser, (struct query){FIELD, parse_name(parser), .left = query});
    return query;
}

static struct query *parse_operand(struct parser *parser)
{
    struct value constant;
    char *end;
    if (accept(parser, "("))
        return parse_parenthesised(parser);
    if (accept(parser, "not"))
        return make(parser, (struct query){NOT, .left = parse_expression(parser, COMPARISON)});
    if (accept(parser, "\"")) {
        constant = make_string(parser->at, strcspn(parser->at, "\""));
        parser->at += constant.length;
        if (!accept(parser, "\""))
            reject(parser, "the string does not end");
    } else if (isdigit((unsigned char)*parser->at) || *parser->at == '-') {
        constant = make_number(strtod(parser->at, &end));
        parser->at = end;
    } else {
        return parse_field_or_call(parser);
    }
    return make(parser, (struct query){CONSTANT, .constant = constant});
}

static struct query *parse_expression(struct parser *parser, int precedence)
{
    struct query *left = parse_operand(parser);
    for (const struct infix *infix = infixes; infix->spelling;) {
        if (infix->precedence < precedence || !accept(parser, infix->spelling)) {
            infix++;
            continue;
        }
        struct query *right = parse_expression(parser, infix->precedence + 1);
        left = make(parser, (struct query){infix->operation, .left = left, .right = right});
        infix = infixes;
    }
    return left;
}

struct query *parse_query(const char *text, struct arena *arena)
{
    struct parser parser = {text, text, arena};
    struct query *query = parse_expression(&parser, 0);
    if (*parser.at)
        reject(&parser, "expected an operator");
    return query;
}
