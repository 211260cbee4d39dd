// For the optimisations that replace one access to an aggregate by accesses to its pieces.
#ifndef HOTLINE_PLUGIN_PROFILE_PIECES_H
#define HOTLINE_PLUGIN_PROFILE_PIECES_H

#include "profile/profile.h"

namespace hotline
{

// The size of an aggregate or a vector in memory, if it is fixed and Pieces can reach it. Otherwise
// zero.
HOST_WIDE_INT bytes_assigned_to(tree reference);

// The sanitizers check memcpy and memset in their own versions of those functions.
inline bool may_replace_string_calls()
{
    return !flag_sanitize && !has_given_string_strategy();
}

class Pieces
{
public:
    // Any code for the address goes before the statement at `at`.
    Pieces(gimple_stmt_iterator *at, tree reference);

    // A reference that may alias whatever the whole may.
    tree at(HOST_WIDE_INT offset, tree type) const;

private:
    tree address, start;
    unsigned alignment;
};

// The new statement gets the location of the one at `at`.
void insert_before(gimple_stmt_iterator *at, gimple *statement);

// Leaves `at` on the next statement.
void remove_store(gimple_stmt_iterator *at);

// Shows `replace` the stores of the frequent blocks.  It returns whether it has removed one.
void replace_frequent_stores(bool (*replace)(gimple_stmt_iterator *));

} // namespace hotline

#endif
