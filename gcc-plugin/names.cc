#include "names.h"

namespace hotline
{
namespace
{

std::unordered_map<unsigned, Facts> facts; // by DECL_UID
std::unordered_set<std::string> external_names;
std::multimap<std::string, std::string> defined; // identities, by bare name
std::string root, unit_path;

std::string origin_of(const std::string &symbol)
{
    return to_string(hl_strip_clone_suffixes(to_text(symbol)));
}

bool is_static(tree function)
{
    return !is_link_time() && !TREE_PUBLIC(function) &&
           !external_names.count(origin_of(symbol_of(function)));
}

std::string with_path(tree function, const std::string &name)
{
    const std::string &path = facts_of(function).path;
    return path.empty() ? name : path + ";" + name;
}

void copy_facts(cgraph_node *origin, cgraph_node *clone, void *)
{
    if (clone->decl != origin->decl)
        facts[DECL_UID(clone->decl)] = facts_of(origin->decl);
}

} // namespace

Facts &facts_of(tree function)
{
    auto [entry, is_new] = facts.try_emplace(DECL_UID(function));
    if (is_new && is_static(function))
        entry->second.path = unit_path;
    return entry->second;
}

void start_naming()
{
    symtab->add_cgraph_duplication_hook(copy_facts, nullptr);
    if (is_link_time())
        return;
    const char *chosen = option(HL_OPTION_SOURCE_ROOT);
    root = chosen ? chosen : adopt(hl_source_root(main_input_filename));
    unit_path = adopt(hl_source_path(root.c_str(), main_input_filename));
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (TREE_PUBLIC(node->decl))
            external_names.insert(symbol_of(node->decl));
}

bool is_defined_here(const char *name)
{
    auto [each, end] = defined.equal_range(bare_name(name));
    return std::any_of(each, end, [name](const auto &function) {
        return hl_replay_same_function(name, function.second.c_str());
    });
}

void start_replay()
{
    if (!option(HL_OPTION_REPLAY) || flag_ltrans)
        return;
    hl_names identities = {};
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        std::string identity = identity_of(node->decl);
        defined.emplace(bare_name(identity.c_str()), identity);
        hl_names_add(&identities, to_text(identity));
    }
    hl_update_paths(&replayed_remarks, &identities);
    hl_names_free(&identities);
    replay =
        hl_replay_new(&replayed_remarks, hl_replay_scope(settings.choices[HL_OPTION_REPLAY_SCOPE]),
                      hl_replay_fallback(settings.choices[HL_OPTION_REPLAY_FALLBACK]));
}

std::string bare_name(const char *name)
{
    return to_string(hl_strip_clone_suffixes(hl_identity_name(hl_text_of(name))));
}

std::string symbol_of(tree function)
{
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
}

std::string identity_of(tree function)
{
    return with_path(function, origin_of(symbol_of(function)));
}

hl_outline *outline_of(tree function)
{
    return hl_outline_by_identity(&outlines, to_text(identity_of(function)));
}

std::string clone_name_of(tree function)
{
    return with_path(function, adopt(hl_section_stem({}, to_text(symbol_of(function)))));
}

void find_in_profile()
{
    std::vector<hl_outline *> all, statics;
    bool unit_ran = false, path_is_known = false;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        hl_outline *outline = outline_of(node->decl);
        outline->profile_name = hl_guide_name_of(guide, outline->identity, root.c_str());
        all.push_back(outline);
        if (is_static(node->decl)) {
            statics.push_back(outline);
            path_is_known |= outline->profile_name != nullptr;
        } else if (outline->profile_name && !DECL_COMDAT(node->decl)) {
            unit_ran |= hl_guide_total(guide, outline->profile_name) > 0;
        }
    }
    // Then this file was profiled under another path, such as that of a copy beside this tree.
    if (unit_ran && !path_is_known)
        for (hl_outline *outline : statics)
            outline->profile_name = hl_guide_name_of(guide, outline->identity, nullptr);
    hl_find_moved_functions(guide, all.data(), all.size(), root.c_str());
}

} // namespace hotline
