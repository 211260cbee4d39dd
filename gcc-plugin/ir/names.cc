#include "ir/names.h"

#include "ir/ir.h"

extern "C" {
#include "analysis/matching.h"
}

namespace hotline
{

struct NamesState {
    std::string unit_path;
    std::unordered_set<std::string> external_symbols;
};

namespace
{

// The symbol of the source function that a clone was made from.
std::string origin_symbol_of(tree function)
{
    return to_string(hl_strip_clone_suffixes(to_text(symbol_of(function))));
}

std::string with_path(tree function, const std::string &name)
{
    const std::string &path = function_summary_of(function).path;
    return path.empty() ? name : path + ";" + name;
}

// A source that was preprocessed elsewhere may say where that was.  Otherwise GCC
// has the directory from $PWD, whose links would make ".." lead astray.
std::string source_directory()
{
    char *resolved = strcmp(get_src_pwd(), getpwd()) == 0 ? getcwd(nullptr, 0) : nullptr;
    return resolved ? adopt(resolved) : get_src_pwd();
}

} // namespace

std::string source_path_of(const char *file)
{
    return adopt(hl_source_path(&compilation.settings, source_directory().c_str(),
                                main_input_filename, file));
}

void start_naming()
{
    track_function_summaries();
    if (is_link_time())
        return;
    NamesState &names = *compilation.names;
    names.unit_path = source_path_of(main_input_filename);
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (TREE_PUBLIC(node->decl))
            names.external_symbols.insert(symbol_of(node->decl));
}

// A clone of an external function is local, but is named after that function.  At link time the
// path comes from the unit's streamed summary.
std::string initial_path_of(tree function)
{
    bool is_static = !is_link_time() && !TREE_PUBLIC(function) &&
                     !compilation.names->external_symbols.count(origin_symbol_of(function));
    return is_static ? compilation.names->unit_path : "";
}

std::string symbol_of(tree function)
{
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
}

std::string clone_name_of(tree function)
{
    return with_path(function, adopt(hl_section_stem({}, to_text(symbol_of(function)))));
}

std::string identity_of(tree function)
{
    return with_path(function, origin_symbol_of(function));
}

hl_probe_cfg *probe_cfg_of(tree function)
{
    return hl_probe_cfg_by_identity(&compilation.cfgs, to_text(identity_of(function)));
}

void FunctionsByName::add(tree function)
{
    std::string identity = identity_of(function);
    by_bare_name.emplace(to_string(hl_bare_name(to_text(identity))), std::pair(identity, function));
}

tree FunctionsByName::find(const char *name) const
{
    auto [entry, end] = by_bare_name.equal_range(to_string(hl_bare_name(hl_text_of(name))));
    for (; entry != end; ++entry)
        if (auto &[identity, function] = entry->second;
            hl_may_be_same_function(name, identity.c_str()))
            return function;
    return NULL_TREE;
}

} // namespace hotline
