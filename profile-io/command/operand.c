#include "command/operand.h"

#include "formats/remarks_text.h"

#include <sys/stat.h>

bool operand_open(struct operand *operand, const char *path, struct hl_error *error)
{
    struct stat status;
    *operand = (struct operand){{.name = path}, OPERAND_REMARKS, "a directory of inline remarks"};
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    if (!hl_input_open(&operand->input, path, error))
        return false;

    enum hl_file_kind kind = hl_file_kind_of(&operand->input);
    operand->description = hl_file_kind_name(kind);
    if (kind == HL_FILE_TRACES) {
        operand->kind = OPERAND_TRACES;
    } else if (kind == HL_FILE_BOLT_FDATA) {
        operand->kind = OPERAND_FDATA;
    } else if (kind == HL_FILE_BOLT_YAML) {
        operand->kind = OPERAND_BOLT_YAML;
    } else if (kind == HL_FILE_BOLT_PREAGG) {
        operand->kind = OPERAND_PREAGG;
    } else if (hl_file_is_profile(kind) || kind == HL_FILE_OTHER_TEXT) {
        operand->kind = OPERAND_PROFILE; /* its reader says which line is wrong */
    } else if (kind != HL_FILE_REMARKS) {
        hl_refuse_file(&operand->input, kind, "a profile, traces or remarks", error);
        hl_input_close(&operand->input);
        return false;
    }
    return true;
}

bool operand_read_remarks(const struct operand *operand, struct hl_remarks *remarks,
                          struct hl_error *error)
{
    const struct hl_input *input = &operand->input;
    bool ok = input->data ? hl_remarks_parse(remarks, input, error)
                          : hl_remarks_load(remarks, input->name, error);
    hl_remarks_settle(remarks);
    return ok;
}
