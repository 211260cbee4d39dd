// The lines are noted when the probes are numbered, because each statement is then still in the
// block that it was written in.  They play no part in the checksum, so moving a line leaves a
// profile matched.
#include "probes/source_lines.h"

extern "C" {
#include "support/output.h"
}

namespace hotline
{

struct SourceLinesState {
    std::map<std::string, const char *> paths; // by GCC's name for the file
};

namespace
{

// An object must not depend on where it was built.  So a file that is neither under the source root
// nor the system's, such as a header that the build has generated, keeps only its last component.
const char *path_of(tree function)
{
    const char *&known = compilation.source_lines->paths[DECL_SOURCE_FILE(function)];
    if (!known) {
        std::string path = source_path_of(DECL_SOURCE_FILE(function));
        if (IS_ABSOLUTE_PATH(path.c_str()) && !DECL_IN_SYSTEM_HEADER(function))
            path = lbasename(path.c_str());
        known = hl_names_add(&compilation.cfgs.names, to_text(path));
    }
    return known;
}

// The line from the function's first, or -1.  A default argument, and a file that is included in
// the middle of a function, bring in statements from elsewhere.
int32_t line_within(const hl_probe_cfg *cfg, location_t location)
{
    expanded_location at = expand_location(location);
    return at.file && !strcmp(at.file, cfg->file) && uint32_t(at.line) >= cfg->line
               ? int32_t(at.line - cfg->line)
               : -1;
}

} // namespace

void note_source_lines()
{
    const NumberedFunction *function = numbered_function();
    if (!function || !compilation.pseudo_probes.emitted || !function->cfg->file)
        return;
    hl_probe_cfg *cfg = function->cfg;
    int32_t end = line_within(cfg, cfun->function_end_locus), last = std::max(end, 0);
    for (uint32_t id = 1; id <= cfg->probes.count; id++) {
        int32_t previous = -1;
        auto add = [&](gimple *statement) {
            int32_t line = line_within(cfg, gimple_location(statement));
            if (!is_executed(statement) || line < 0 || (end >= 0 && line > end) ||
                std::exchange(previous, line) == line)
                return;
            *HL_PUSH(cfg->probe_lines) = {id, line};
            last = std::max(last, line);
        };
        if (gcall *call = function->calls[id - 1])
            add(call);
        else
            each_statement(function->blocks[hl_probe_of(cfg, id)->block], add);
    }
    cfg->path = path_of(cfun->decl);
    cfg->last_line = cfg->line + last;
}

void put_source_lines(FILE *stream, const hl_probe_cfg *cfg)
{
    hl_put_fixed(stream, HL_LINE_SECTION_VERSION, 1);
    hl_put_fixed(stream, cfg->guid, sizeof cfg->guid);
    hl_put_fixed(stream, cfg->checksum, sizeof cfg->checksum);
    hl_put_string(stream, cfg->path);
    hl_put_uleb(stream, cfg->line);
    hl_put_uleb(stream, cfg->last_line);
    hl_put_uleb(stream, cfg->probe_lines.count);
    HL_EACH(each, cfg->probe_lines) {
        hl_put_uleb(stream, each->probe);
        hl_put_uleb(stream, each->line);
    }
}

} // namespace hotline
