/* Shows a query as numbered steps, after folding the parts that do not depend on the record. */
#include "logq.h"

#include <string.h>

static bool fold_constants(struct query *query, struct arena *arena)
{
    bool left = !query->left || fold_constants(query->left, arena);
    bool right = !query->right || fold_constants(query->right, arena);
    if (!left || !right || (query->operation == FIELD && !query->left))
        return false;
    struct value constant = evaluate(query, (struct value){NOTHING}, arena);
    *query = (struct query){CONSTANT, .constant = constant};
    return true;
}

/* Returns the number of the step that yields the query's value. */
static size_t add_steps(const struct query *query, struct table *table)
{
    size_t left = query->left ? add_steps(query->left, table) : 0;
    size_t right = query->right ? add_steps(query->right, table) : 0;
    size_t step = table->cell_count / table->columns;
    int length = (int)query->constant.length;
    char name[80], operands[48] = "the record";
    switch (query->operation) {
    case CONSTANT:
        strcpy(name, "constant");
        break;
    case FIELD:
        snprintf(name, sizeof name, "field %.*s", length, query->constant.text);
        break;
    case CALL:
        snprintf(name, sizeof name, "call %.*s", length, query->constant.text);
        break;
    case NOT:
        strcpy(name, "not");
        break;
    default:
        snprintf(name, sizeof name, "%s", spelling_of(query->operation));
    }
    if (right)
        snprintf(operands, sizeof operands, "steps %zu and %zu", left, right);
    else if (left)
        snprintf(operands, sizeof operands, "step %zu", left);
    add_cell(table, make_number((double)step));
    add_cell(table, make_string(name, strlen(name)));
    add_cell(table, query->operation == CONSTANT ? query->constant
                                                 : make_string(operands, strlen(operands)));
    return step;
}

void explain_query(struct query *query, struct table *table)
{
    fold_constants(query, &table->arena);
    add_steps(query, table);
}
