// Probes for the functions that -fipa-icf folds into another.
#ifndef HOTLINE_PLUGIN_FOLDING_H
#define HOTLINE_PLUGIN_FOLDING_H

#include "plugin.h"

namespace hotline
{

// The other probes that the code at `site` stands for.
std::vector<hl_site> folded_twins_of(hl_site site);

// What LTO has to hand on for each function of one file.
class FoldingWriter
{
public:
    // The outlines that it refers to are added to `needed`.
    void put(FILE *stream, cgraph_node *node, bool for_partition,
             std::map<uint64_t, const hl_outline *> &needed);

private:
    std::set<const hl_outline *> written;
};
void read_folding(hl_cursor *cursor, cgraph_node *node);

} // namespace hotline

#endif
