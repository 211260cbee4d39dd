// The names of GCC's functions in profiles and remarks; see model/identity.h.  For a clone of the
// static function `scan` in src/lex.c:
//
//     symbol_of       scan.isra.0.lto_priv.1
//     clone_name_of   src/lex.c;scan.isra.0
//     identity_of     src/lex.c;scan
#ifndef HOTLINE_PLUGIN_IR_NAMES_H
#define HOTLINE_PLUGIN_IR_NAMES_H

#include "ir/compilation.h"

namespace hotline
{

// Notes which functions are static, before GCC starts to make some local and others global.
void start_naming();

// Of the unit or one of its headers, from the source root.  Not for use at link time.
std::string source_path_of(const char *file);

// What a function's summary starts with: the unit's path if the function is static, or nothing.
std::string initial_path_of(tree function);

std::string symbol_of(tree function);
std::string clone_name_of(tree function);
std::string identity_of(tree function);

// That of the source function, for a clone too.
hl_probe_cfg *probe_cfg_of(tree function);

// Finds functions by the names that remarks give them, which may lack a path or a part of one.
class FunctionsByName
{
public:
    void add(tree function);

    // Of those that the name may stand for, the first that was added; or null.
    tree find(const char *name) const;

private:
    std::multimap<std::string, std::pair<std::string, tree>> by_bare_name; // with the identity
};

} // namespace hotline

#endif
