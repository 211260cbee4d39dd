// `probes`: writes down at which address each pseudo-probe has ended up.
//
// Just before `final` prints a function, each block probe is attached to a real instruction of its
// machine block, and each call probe to its call instruction.  Conditional jumps and moves get
// branch probes.  Those instructions get labels, which take no space, and the probes are removed
// from the instruction stream.
//
// The labels are then listed in LLVM's pseudo-probe encoding.  That is a tree, with a node for each
// inline instance, which has the function's GUID, its probes and its inlined callees:
//
//     main:  probe 1 at .LDL1, probe 3 at .LDL3
//       at probe 2, parse:  probe 1 at .LDL1, probe 2 at .LDL2
//
// A probe that GCC has duplicated is listed several times, and one that it has deleted not at all.
// model/identity.h names the sections, and convert/probe_map.c, which reads them, has their layout.
#include "ir/root_counts.h"
#include "probes/branch_probes.h"
#include "probes/folding.h"
#include "probes/machine_blocks.h"
#include "probes/merged_blocks.h"
#include "probes/source_lines.h"

extern "C" {
#include "support/cursor.h"
#include "support/output.h"
}

namespace hotline
{

struct ProbeSectionState {
    unsigned last_label = 1000000000;                   // clear of GCC's own debug labels
    std::map<uint64_t, const hl_probe_cfg *> described; // the functions that have probes, by GUID
};

namespace
{

const unsigned has_discriminator = 0x40, address_is_delta = 0x80;

// In the function's COMDAT group if it has one, and tied to the code at `label` unless that is 0.
void push_section(const char *name, unsigned label)
{
    tree group = DECL_COMDAT_GROUP(cfun->decl);
    fprintf(asm_out_file, "\t.pushsection %s,\"%s%s\",%%progbits", name, label ? "o" : "",
            group ? "G" : "");
    if (label)
        fprintf(asm_out_file, ",.LDL%u", label);
    if (group)
        fprintf(asm_out_file, ",%s,comdat", targetm.strip_name_encoding(IDENTIFIER_POINTER(group)));
    fputc('\n', asm_out_file);
}

void write_address(unsigned label)
{
    fprintf(asm_out_file, "\t.%dbyte .LDL%u\n%s", int(POINTER_SIZE_UNITS), label,
            POINTER_SIZE_UNITS == 4 ? "\t.4byte 0\n" : "");
}

// The symbol that `final` will give to the cold part.  If the function starts in its cold part, the
// second part is the hot one, which has no symbol.
const char *symbol_of_second_part()
{
    return first_function_block_is_cold
               ? nullptr
               : IDENTIFIER_POINTER(clone_function_name(cfun->decl, "cold"));
}

// The probes of one function in one context, and the functions inlined there.
class Frame
{
public:
    void add(hl_site site, unsigned label, bool is_branch)
    {
        const hl_probe *probe = hl_probe_of(site.context->function, site.probe);
        unsigned kind = probe ? probe->kind : HOTLINE_BLOCK;
        frame_of(site.context)
            .probes.push_back({site.probe, is_branch ? unsigned(HL_BRANCH_PROBE) : kind, label});
    }

    void add(const hl_context *function, MachineBlock block, unsigned label)
    {
        frame_of(function).probes.push_back(
            {block.number, HL_MACHINE_PROBE | has_discriminator, label, block.checksum});
    }

    // These write the probes of one piece of code, which starts at `symbol` and holds `label`.
    void write_debug_section(const char *symbol, unsigned label) const
    {
        push_section(HL_PROBE_SECTION, 0);
        fprintf(asm_out_file, "\t.byte %d\n", HL_PROBE_SECTION_VERSION);
        write_address(label);
        if (symbol) {
            fprintf(asm_out_file, "\t.8byte 0x%" PRIx64 "\n\t.uleb128 .LDL%u-",
                    hl_guid(hl_text_of(targetm.strip_name_encoding(symbol))), label);
            assemble_name_raw(asm_out_file, symbol);
        } else {
            fputs("\t.8byte 0\n\t.uleb128 0", asm_out_file);
        }
        fprintf(asm_out_file, "\n\t.uleb128 %zu\n", callees.size());
        for (auto &[key, function] : callees)
            function.write(key.second, label);
        fputs("\t.popsection\n", asm_out_file);
    }

    // LLVM's tools expect the linker to drop the section along with the code.
    void write_llvm_section(unsigned label) const
    {
        push_section(HL_LLVM_PROBE_SECTION, label);
        for (auto &[key, function] : callees) {
            unsigned previous_label = 0;
            function.write(key.second, previous_label);
        }
        fputs("\t.popsection\n", asm_out_file);
    }

private:
    struct Probe {
        uint32_t id;
        unsigned kind;
        unsigned label;
        uint32_t discriminator = 0;
    };
    std::vector<Probe> probes;
    std::map<std::pair<uint32_t, uint64_t>, Frame> callees; // by call and GUID

    Frame &frame_of(const hl_context *context)
    {
        Frame &caller = context->caller ? frame_of(context->caller) : *this;
        auto [callee, is_new] =
            caller.callees.try_emplace({context->call, context->function->guid});
        if (is_new)
            compilation.probe_section->described[context->function->guid] = context->function;
        return callee->second;
    }

    void write(uint64_t guid, unsigned &previous_label) const
    {
        fprintf(asm_out_file, "\t.8byte 0x%" PRIx64 "\n\t.uleb128 %zu,%zu\n", guid, probes.size(),
                callees.size());
        for (const Probe &probe : probes) {
            fprintf(asm_out_file, "\t.uleb128 %u\n\t.byte %u\n", probe.id,
                    probe.kind | (previous_label ? address_is_delta : 0));
            if (previous_label)
                fprintf(asm_out_file, "\t.sleb128 .LDL%u-.LDL%u\n", probe.label, previous_label);
            else
                write_address(probe.label);
            if (probe.kind & has_discriminator)
                fprintf(asm_out_file, "\t.uleb128 %u\n", probe.discriminator);
            previous_label = probe.label;
        }
        for (auto &[key, callee] : callees) {
            fprintf(asm_out_file, "\t.uleb128 %u\n", key.first);
            callee.write(key.second, previous_label);
        }
    }
};

hl_site site_of_block_probe(rtx_insn *insn)
{
    if (DEBUG_MARKER_INSN_P(insn))
        return site_at(INSN_LOCATION(insn));
    return NOTE_MARKER_P(insn) ? site_at(NOTE_MARKER_LOCATION(insn)) : hl_site{};
}

// A function that is inlined into its own thunk or wrapper shares its probes with that copy.  GCC
// drops the copy's first block if it is empty, and the entry would seem never to run.  This returns
// the probe if it is missing, and the function's first instruction can stand for it.
hl_site lost_entry_of_thunk()
{
    if (!DECL_IGNORED_P(cfun->decl) || cgraph_node::get(cfun->decl)->split_part)
        return {};
    const hl_context *function = nullptr;
    bool has_started = false;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn)) {
        hl_site site = site_of_block_probe(insn);
        if ((LABEL_P(insn) && !has_started) ||
            (site.context && !site.context->caller && site.probe == HL_ENTRY_PROBE))
            return {};
        has_started |= NONDEBUG_INSN_P(insn) && active_insn_p(insn);
        if (!function)
            function = site.context;
    }
    while (function && function->caller)
        function = function->caller;
    return {function, HL_ENTRY_PROBE};
}

// A marker belongs to an instruction of its own machine block, because whatever follows the block
// may be reached in other ways too.  In a block with no instruction it has no address.
class ProbePlacer
{
public:
    void run()
    {
        lost_entry = lost_entry_of_thunk();
        for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
            next = NEXT_INSN(insn);
            if (DEBUG_MARKER_INSN_P(insn) || NOTE_MARKER_P(insn))
                take_marker(insn);
            else if (NONDEBUG_INSN_P(insn))
                take_instruction(insn);
            else if (LABEL_P(insn) || BARRIER_P(insn) || NOTE_INSN_BASIC_BLOCK_P(insn))
                end_block();
            else if (NOTE_P(insn) && NOTE_KIND(insn) == NOTE_INSN_SWITCH_TEXT_SECTIONS)
                end_section();
        }
        end_section();
        cfun->debug_nonbind_markers = has_other_markers; // or the line table changes
    }

private:
    Frame root;
    std::vector<hl_site> waiting;
    BranchFinder branches;
    uint32_t machine_block = 0; // the last that got a probe, since the end of a block
    hl_site lost_entry = {};
    rtx_insn *anchor = nullptr, *labelled = nullptr;
    unsigned &last_label = compilation.probe_section->last_label;
    unsigned labels_before = last_label; // those of earlier pieces of code
    bool has_other_markers = false, in_second_part = false;

    void label_anchor()
    {
        if (labelled == anchor)
            return;
        // This kind of note prints a label and nothing else, but cannot be emitted directly.
        rtx_note *label = emit_note_before(NOTE_INSN_DELETED, anchor);
        NOTE_KIND(label) = NOTE_INSN_DELETED_DEBUG_LABEL;
        CODE_LABEL_NUMBER(label) = ++last_label;
        labelled = anchor;
    }

    void place_machine_probe()
    {
        MachineBlock block = machine_block_of(anchor);
        if (!block.number || std::exchange(machine_block, block.number) == block.number ||
            compilation.pseudo_probes.for_llvm)
            return;
        const hl_context *function = own_context_of(cgraph_node::get(cfun->decl));
        if (!function->function->probes.count)
            return;
        label_anchor();
        root.add(function, block, last_label);
    }

    void place(hl_site site, bool is_branch = false)
    {
        label_anchor();
        root.add(site, last_label, is_branch);
        for (hl_site twin : folded_twins_of(site))
            root.add(twin, last_label, is_branch);
    }

    void place_waiting()
    {
        if (anchor)
            for (hl_site site : waiting)
                place(site);
        waiting.clear();
    }

    void take_marker(rtx_insn *insn)
    {
        hl_site site = site_of_block_probe(insn);
        if (site.context) {
            if (!is_merged(site))
                waiting.push_back(site);
            branches.pass_probe(is_merged(site) ? hl_site{} : site);
            remove_insn(insn);
        } else {
            has_other_markers = true;
        }
    }

    void take_instruction(rtx_insn *insn)
    {
        tree scope = INSN_HAS_LOCATION(insn) ? insn_scope(insn) : NULL_TREE;
        hl_site site = site_of_call_probe(scope);
        if (site.context) // keep the scope out of the debug information
            INSN_LOCATION(insn) = set_block(INSN_LOCATION(insn), BLOCK_SUPERCONTEXT(scope));
        if (!size_in_bytes_of(insn))
            return;
        anchor = insn;
        branches.pass_instruction(insn);
        place_machine_probe();
        if (lost_entry.context)
            place(std::exchange(lost_entry, {}));
        place_waiting();
        if (site.context && CALL_P(insn) && hl_probe_of(site.context->function, site.probe))
            place(site);
    }

    void end_block()
    {
        place_waiting();
        for (auto [site, insn] : branches.end_block()) {
            anchor = insn;
            if (!compilation.pseudo_probes.for_llvm)
                place(site, true);
        }
        anchor = nullptr;
        machine_block = 0;
    }

    void end_section()
    {
        end_block();
        if (labels_before != last_label && compilation.pseudo_probes.for_llvm)
            root.write_llvm_section(last_label);
        else if (labels_before != last_label)
            root.write_debug_section(in_second_part ? symbol_of_second_part()
                                                    : get_fnname_from_decl(cfun->decl),
                                     labels_before + 1);
        root = {};
        labels_before = last_label;
        in_second_part = true;
    }
};

// The two kinds of section have groups of their own, so that each is whole in a link of both.
void write_in_group(const char *section, uint64_t guid, const std::string &bytes)
{
    fprintf(asm_out_file, "\t.pushsection %s,\"G\",%%progbits,%s%" PRIx64 ",comdat\n", section,
            compilation.pseudo_probes.for_llvm ? ".hotline_" : ".hotline_debug_", guid);
    assemble_string(bytes.data(), int(bytes.size()));
    fputs("\t.popsection\n", asm_out_file);
}

void put_description(FILE *stream, const hl_probe_cfg *cfg)
{
    hl_put_fixed(stream, cfg->guid, sizeof cfg->guid);
    hl_put_fixed(stream, cfg->checksum, sizeof cfg->checksum);
    hl_put_uleb(stream, strlen(cfg->identity));
    fputs(cfg->identity, stream);
}

void put_shapes(FILE *stream, const hl_probe_cfg *cfg)
{
    hl_put_fixed(stream, HL_SHAPE_SECTION_VERSION, 1);
    hl_put_fixed(stream, cfg->guid, sizeof cfg->guid);
    hl_put_fixed(stream, cfg->checksum, sizeof cfg->checksum);
    hl_put_uleb(stream, cfg->probes.count);
    HL_EACH(probe, cfg->probes)
        hl_put_fixed(stream, probe->shape, sizeof probe->shape);
    hl_put_uleb(stream, cfg->edges.count);
    HL_EACH(flow_edge, cfg->edges) {
        hl_put_uleb(stream, flow_edge->source);
        hl_put_uleb(stream, flow_edge->target);
    }
}

} // namespace

void write_probes()
{
    if (compilation.pseudo_probes.emitted)
        ProbePlacer().run();
}

// Each function's name, checksum, shapes and lines are in a COMDAT group, so a link keeps one copy.
void write_probe_descriptions()
{
    for (auto [guid, function] : compilation.probe_section->described) {
        const hl_probe_cfg *cfg = function; // a lambda cannot capture a structured binding
        if (!cfg->identity)
            continue;
        write_in_group(compilation.pseudo_probes.for_llvm ? HL_LLVM_DESCRIPTION_SECTION
                                                          : HL_DESCRIPTION_SECTION,
                       guid, capture([&](FILE *stream) { put_description(stream, cfg); }));
        write_in_group(compilation.pseudo_probes.for_llvm ? HL_LLVM_SHAPE_SECTION
                                                          : HL_SHAPE_SECTION,
                       guid, capture([&](FILE *stream) { put_shapes(stream, cfg); }));
        if (cfg->path && !compilation.pseudo_probes.for_llvm)
            write_in_group(HL_LINE_SECTION, guid,
                           capture([&](FILE *stream) { put_source_lines(stream, cfg); }));
    }
}

} // namespace hotline
