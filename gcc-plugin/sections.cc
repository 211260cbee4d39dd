// A section for each function and each cold part, under a name that is unique in the link and the
// same in every build; and the table that tells which file each static function came from.
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

section *(*stock_function_section)(tree, node_frequency, bool, bool);

// Assembler names of static functions' code, by path.
std::map<std::string, std::vector<std::string>> static_symbols;
bool has_code;

// GCC's choice of prefix is kept, so that a plain link still sets hot and cold code apart.
std::string prefix_of(section *stock, tree function)
{
    if (stock && SECTION_STYLE(stock) == SECTION_NAMED)
        for (std::string prefix :
             {".text.hot.", ".text.startup.", ".text.exit.", ".text.unlikely."})
            if (stock->named.name == prefix + symbol_of(function))
                return prefix;
    return ".text.";
}

section *choose_section(tree function, node_frequency frequency, bool startup, bool exit)
{
    section *stock = stock_function_section(function, frequency, startup, exit);
    cgraph_node *node = function ? cgraph_node::get(function) : nullptr;
    if (!node || !node->implicit_section) // the user's own section, or code that GCC writes by hand
        return stock;
    if (facts_of(function).goes_apart)
        stock = stock_function_section(function, NODE_FREQUENCY_UNLIKELY_EXECUTED, startup, exit);
    std::string name =
        prefix_of(stock, function) +
        adopt(hl_section_stem(to_text(facts_of(function).path), to_text(symbol_of(function))));
    if (frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED && node->frequency != frequency)
        name += ".cold";
    return get_named_section(function, name.c_str(), 0);
}

void note_symbol(tree function, tree name)
{
    has_code = true;
    const std::string &path = facts_of(function).path;
    if (!path.empty())
        static_symbols[path].push_back(IDENTIFIER_POINTER(name));
}

void write_string(const std::string &text)
{
    fputs("\t.string\t", asm_out_file);
    output_quoted_string(asm_out_file, text.c_str());
    fputc('\n', asm_out_file);
}

} // namespace

void name_sections()
{
    stock_function_section = std::exchange(targetm.asm_out.function_section, choose_section);
}

unsigned note_cold_part()
{
    if (crtl->has_bb_partition && cold_function_name)
        note_symbol(cfun->decl, cold_function_name);
    return 0;
}

void write_identity_section()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
        if (TREE_ASM_WRITTEN(node->decl) && !node->inlined_to && !node->transparent_alias &&
            !node->weakref && !node->in_other_partition && !DECL_EXTERNAL(node->decl))
            note_symbol(node->decl, DECL_ASSEMBLER_NAME(node->decl));

    if (static_symbols.empty() && has_code) // the section also says who named the others
        static_symbols[""];
    for (auto &[path, symbols] : static_symbols) {
        fprintf(asm_out_file, "\t.pushsection " HL_IDENTITY_SECTION ",\"\",%%progbits\n");
        fprintf(asm_out_file, "\t.byte\t%d, %d\n", HL_IDENTITY_SECTION_VERSION,
                int(POINTER_SIZE_UNITS));
        write_string(path);
        fprintf(asm_out_file, "\t.uleb128 %zu\n", symbols.size());
        for (const std::string &symbol : symbols) {
            fprintf(asm_out_file, "\t.%dbyte\t", int(POINTER_SIZE_UNITS));
            assemble_name_raw(asm_out_file, symbol.c_str());
            fputc('\n', asm_out_file);
            write_string(targetm.strip_name_encoding(symbol.c_str()));
        }
        fputs("\t.popsection\n", asm_out_file);
    }
}

} // namespace hotline
