#include "ir/site_locations.h"

namespace hotline
{

struct SiteLocationState {
    // The start of each line map, by its context and its first probe.
    std::map<hl_site, location_t> maps;
    std::unordered_map<const hl_context *, std::string> file_names; // the line table borrows them
    std::unordered_map<const char *, const hl_context *> context_of_file;
};

namespace
{

// It looks absolute, so that LTO puts no directory in front.
const char file_prefix[] = "/<hotline>";

// GCC aligns each line map to this many locations, so a map for this many probes costs no more.
const uint32_t probes_per_map = 32;

} // namespace

hl_site site_at(location_t location)
{
    location = LOCATION_LOCUS(location);
    if (location <= BUILTINS_LOCATION || location > line_table->highest_location)
        return {};
    const line_map_ordinary *map = linemap_check_ordinary(linemap_lookup(line_table, location));
    hl_text name = hl_text_of(ORDINARY_MAP_FILE_NAME(map));
    if (!hl_text_take_prefix(&name, file_prefix))
        return {};
    const hl_context *&context =
        compilation.site_locations->context_of_file[ORDINARY_MAP_FILE_NAME(map)];
    if (!context)
        context = hl_context_parse(&compilation.contexts, &compilation.cfgs, name);
    return {context, SOURCE_LINE(map, location)};
}

location_t SiteLocations::operator()(hl_site site)
{
    uint32_t offset = site.probe % probes_per_map, first = site.probe - offset;
    location_t &start = compilation.site_locations->maps[{site.context, first}];
    if (!start) {
        if (line_table->highest_location + 2 * probes_per_map >= LINE_MAP_MAX_LOCATION)
            fatal_error(UNKNOWN_LOCATION, "hotline: this unit has more probes than GCC has source "
                                          "locations; split it, or use more LTO partitions");
        std::string &file = compilation.site_locations->file_names[site.context];
        if (file.empty())
            file = file_prefix + std::string(hl_context_text(site.context));
        line_table->trace_includes = false; // parsing is over, and -H would list the file
        // As a system header, the file does not change which warnings GCC hides.
        lc_reason reason = line_table->depth ? LC_RENAME_VERBATIM : LC_ENTER;
        start = linemap_add(line_table, reason, true, file.c_str(), first)->start_location;
        line_table->highest_location = line_table->highest_line = start + probes_per_map - 1;
        added = true;
        hl_site read_back = site_at(start + offset);
        verify(PrivateState::line_table,
               read_back.context == site.context && read_back.probe == site.probe);
    }
    return start + offset;
}

SiteLocations::~SiteLocations()
{
    if (!added || !resume_at.file)
        return;
    const unsigned ample_columns = 1023;
    linemap_add(line_table, LC_RENAME_VERBATIM, resume_at.sysp, resume_at.file, resume_at.line);
    linemap_line_start(line_table, resume_at.line, ample_columns);
}

} // namespace hotline
