/* What hotline merge and hotline show do with BOLT's files. */
#ifndef HOTLINE_COMMAND_BOLT_OPERANDS_H
#define HOTLINE_COMMAND_BOLT_OPERANDS_H

#include "command/merge.h"
#include "command/show.h"

bool add_fdata(struct merge *merge, const struct operand *operand, uint64_t weight,
               struct hl_error *error);
bool save_fdata(struct merge *merge, struct hl_error *error);
bool add_bolt_yaml(struct merge *merge, const struct operand *operand, uint64_t weight,
                   struct hl_error *error);
bool save_bolt_yaml(struct merge *merge, struct hl_error *error);
bool refuse_preagg(struct merge *merge, const struct operand *operand, uint64_t weight,
                   struct hl_error *error);

bool show_fdata(struct listing *listing, const struct operand *operand, const char *function,
                struct hl_error *error);
bool show_bolt_yaml(struct listing *listing, const struct operand *operand, const char *function,
                    struct hl_error *error);
bool show_preagg(struct listing *listing, const struct operand *operand, const char *function,
                 struct hl_error *error);

#endif
