// A site, which is a probe in an inline context, travels through GCC as a source location in a file
// that does not exist.  The file's name spells the context, and the line is the probe's number:
//
//     /<hotline>GUID:4:GUID    line 7      probe 7 of a function that is inlined at probe 4
//
// GCC copies locations wherever it copies code, and LTO streams them, so the plugin has no table of
// statements to keep in step.
#ifndef HOTLINE_PLUGIN_IR_SITE_LOCATIONS_H
#define HOTLINE_PLUGIN_IR_SITE_LOCATIONS_H

#include "ir/compilation.h"

inline bool operator!=(hl_site a, hl_site b)
{
    return a.context != b.context || a.probe != b.probe;
}

// For keys.  The order depends on addresses, so nothing that is written may follow it.
inline bool operator<(hl_site a, hl_site b)
{
    return a.context != b.context ? std::less<>()(a.context, b.context) : a.probe < b.probe;
}

namespace hotline
{

// The context is null if this is an ordinary location.
hl_site site_at(location_t location);

// Makes locations.  When it goes out of scope it puts the line table back on the line where it
// was, because the LTO reader assumes that nobody else adds to it.
class SiteLocations
{
public:
    ~SiteLocations();
    location_t operator()(hl_site site);

private:
    expanded_location resume_at = expand_location(line_table->highest_line);
    bool added = false;
};

} // namespace hotline

#endif
