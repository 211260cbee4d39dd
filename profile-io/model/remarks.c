#include "model/remarks.h"

#include <stdlib.h>
#include <string.h>

static const char *own(struct hl_remarks *remarks, const char *string)
{
    return string ? hl_names_add(&remarks->names, hl_text_of(string)) : NULL;
}

void hl_remarks_add(struct hl_remarks *remarks, const struct hl_remark *remark)
{
    struct hl_remark copy = *remark;
    copy.callee = own(remarks, remark->callee);
    copy.caller = own(remarks, remark->caller);
    copy.reason = own(remarks, remark->reason);
    copy.position = own(remarks, remark->position);
    copy.file = own(remarks, remark->file);
    copy.context.items = NULL;
    copy.context.count = 0;
    HL_EACH(site, remark->context) {
        struct hl_call_site *added = HL_PUSH(copy.context);
        *added = *site;
        added->function = own(remarks, site->function);
    }
    *HL_PUSH(*remarks) = copy;
}

void hl_remarks_free(struct hl_remarks *remarks)
{
    HL_EACH(remark, *remarks)
        free(remark->context.items);
    free(remarks->items);
    hl_names_free(&remarks->names);
    *remarks = (struct hl_remarks){0};
}

static int compare_frames(const struct hl_call_site *a, const struct hl_call_site *b)
{
    int order = strcmp(a->function, b->function);
    order = order ? order : HL_COMPARE(a->line, b->line);
    order = order ? order : HL_COMPARE(a->column, b->column);
    return order ? order : HL_COMPARE(a->discriminator, b->discriminator);
}

int hl_remark_compare_sites(const struct hl_remark *a, const struct hl_remark *b)
{
    int order = strcmp(a->caller, b->caller);
    size_t i = a->context.count, j = b->context.count;
    while (order == 0 && i && j)
        order = compare_frames(&a->context.items[--i], &b->context.items[--j]);
    order = order ? order : HL_COMPARE(i, j);
    return order ? order : strcmp(a->callee, b->callee);
}

const char *hl_inliner_name(enum hl_inliner inliner)
{
    static const char *const names[] = {
        [HL_INLINER_FOREIGN] = "foreign", [HL_INLINER_ALWAYS] = "always",
        [HL_INLINER_EARLY] = "early",     [HL_INLINER_IPA] = "ipa",
        [HL_INLINER_PROFILE] = "profile", [HL_INLINER_REPLAY] = "replay",
    };
    return names[inliner];
}
