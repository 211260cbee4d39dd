// `probes`: just before the assembly is written, marks become labels, and the labels are listed in
// LLVM's .pseudo_probe encoding.
#include "marks.h"
#include "passes.h"

namespace hotline
{
namespace
{

const unsigned address_is_delta = 0x80;

unsigned last_label = 1000000000; // clear of GCC's own debug labels
std::map<uint64_t, const hl_outline *> described;

// The probes of one function in one context, and the functions inlined there.
class Frame
{
public:
    void add(hl_site site, hotline_probe_kind kind, unsigned label)
    {
        frame_of(site.context).probes.push_back({site.probe, kind, label});
    }

    // Each piece of code has a section of its own, which the linker drops along with it.
    void write_section_and_clear()
    {
        if (callees.empty())
            return;
        if (tree group = DECL_COMDAT_GROUP(cfun->decl))
            fprintf(asm_out_file,
                    "\t.pushsection .pseudo_probe,\"oG\",%%progbits,.LDL%u,%s,comdat\n", last_label,
                    targetm.strip_name_encoding(IDENTIFIER_POINTER(group)));
        else
            fprintf(asm_out_file, "\t.pushsection .pseudo_probe,\"o\",%%progbits,.LDL%u\n",
                    last_label);
        for (auto &[key, function] : callees) {
            unsigned previous_label = 0;
            function.write(key.second, previous_label);
        }
        fputs("\t.popsection\n", asm_out_file);
        callees.clear();
    }

private:
    struct Probe {
        uint32_t id;
        hotline_probe_kind kind;
        unsigned label;
    };
    std::vector<Probe> probes;
    std::map<std::pair<uint32_t, uint64_t>, Frame> callees; // by call and GUID

    Frame &frame_of(const hl_context *context)
    {
        Frame &caller = context->caller ? frame_of(context->caller) : *this;
        auto [callee, is_new] =
            caller.callees.try_emplace({context->call, context->function->guid});
        if (is_new)
            described[context->function->guid] = context->function;
        return callee->second;
    }

    void write(uint64_t guid, unsigned &previous_label) const
    {
        fprintf(asm_out_file, "\t.8byte 0x%" PRIx64 "\n\t.uleb128 %zu,%zu\n", guid, probes.size(),
                callees.size());
        for (const Probe &probe : probes) {
            if (previous_label)
                fprintf(asm_out_file, "\t.uleb128 %u\n\t.byte %u\n\t.sleb128 .LDL%u-.LDL%u\n",
                        probe.id, probe.kind | address_is_delta, probe.label, previous_label);
            else
                fprintf(asm_out_file, "\t.uleb128 %u\n\t.byte %u\n\t.%dbyte .LDL%u\n%s", probe.id,
                        probe.kind, int(POINTER_SIZE_UNITS), probe.label,
                        POINTER_SIZE_UNITS == 4 ? "\t.4byte 0\n" : "");
            previous_label = probe.label;
        }
        for (auto &[key, callee] : callees) {
            fprintf(asm_out_file, "\t.uleb128 %u\n", key.first);
            callee.write(key.second, previous_label);
        }
    }
};

// A marker belongs to an instruction of its own machine block, because whatever follows the block
// may be reached in other ways too.  In a block with no instruction it has no address.
class Placer
{
public:
    void run()
    {
        for (rtx_insn *insn = get_insns(), *next; insn; insn = next) {
            next = NEXT_INSN(insn);
            if (DEBUG_MARKER_INSN_P(insn))
                take_marker(insn, INSN_LOCATION(insn));
            else if (NOTE_MARKER_P(insn))
                take_marker(insn, NOTE_MARKER_LOCATION(insn));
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
    rtx_insn *anchor = nullptr, *labelled = nullptr;
    bool has_other_markers = false;

    void place(hl_site site, hotline_probe_kind kind)
    {
        if (labelled != anchor) {
            // This kind of note prints a label and nothing else, but cannot be emitted directly.
            rtx_note *label = emit_note_before(NOTE_INSN_DELETED, anchor);
            NOTE_KIND(label) = NOTE_INSN_DELETED_DEBUG_LABEL;
            CODE_LABEL_NUMBER(label) = ++last_label;
            labelled = anchor;
        }
        root.add(site, kind, last_label);
    }

    void place_waiting()
    {
        if (anchor)
            for (hl_site site : waiting)
                place(site, HOTLINE_BLOCK);
        waiting.clear();
    }

    void take_marker(rtx_insn *insn, location_t location)
    {
        hl_site site = site_at(location);
        if (site.context) {
            waiting.push_back(site);
            remove_insn(insn);
        } else {
            has_other_markers = true;
        }
    }

    void take_instruction(rtx_insn *insn)
    {
        tree scope = INSN_HAS_LOCATION(insn) ? insn_scope(insn) : NULL_TREE;
        hl_site site = site_of_scope(scope);
        if (site.context) // keep the scope out of the debug information
            INSN_LOCATION(insn) = set_block(INSN_LOCATION(insn), BLOCK_SUPERCONTEXT(scope));
        if (!active_insn_p(insn) || get_attr_min_length(insn) == 0)
            return;
        anchor = insn;
        place_waiting();
        if (site.context && CALL_P(insn))
            if (const hl_probe *probe = hl_outline_probe(site.context->function, site.probe))
                place(site, probe->kind);
    }

    void end_block()
    {
        place_waiting();
        anchor = nullptr;
    }

    void end_section()
    {
        end_block();
        root.write_section_and_clear();
    }
};

void write_in_group(const char *section, uint64_t guid, const std::string &bytes)
{
    fprintf(asm_out_file, "\t.pushsection %s,\"G\",%%progbits,.hotline_%" PRIx64 ",comdat\n",
            section, guid);
    assemble_string(bytes.data(), int(bytes.size()));
    fputs("\t.popsection\n", asm_out_file);
}

void put_description(FILE *stream, const hl_outline *outline)
{
    hl_put_fixed(stream, outline->guid, sizeof outline->guid);
    hl_put_fixed(stream, outline->checksum, sizeof outline->checksum);
    hl_put_uleb(stream, strlen(outline->identity));
    fputs(outline->identity, stream);
}

void put_shapes(FILE *stream, const hl_outline *outline)
{
    hl_put_fixed(stream, HL_SHAPE_SECTION_VERSION, 1);
    hl_put_fixed(stream, outline->guid, sizeof outline->guid);
    hl_put_fixed(stream, outline->checksum, sizeof outline->checksum);
    hl_put_uleb(stream, outline->probes.count);
    HL_EACH(probe, outline->probes)
        hl_put_fixed(stream, probe->shape, sizeof probe->shape);
    hl_put_uleb(stream, outline->edges.count);
    HL_EACH(way, outline->edges) {
        hl_put_uleb(stream, way->source);
        hl_put_uleb(stream, way->target);
    }
}

} // namespace

unsigned write_probes()
{
    if (marks.emitted)
        Placer().run();
    return 0;
}

// Each function's are in a group, so that a link keeps one copy.
void write_probe_descriptions()
{
    for (auto [guid, function] : described) {
        const hl_outline *outline = function;
        if (!outline->identity)
            continue;
        write_in_group(".pseudo_probe_desc", guid,
                       capture([&](FILE *stream) { put_description(stream, outline); }));
        write_in_group(HL_SHAPE_SECTION, guid,
                       capture([&](FILE *stream) { put_shapes(stream, outline); }));
    }
}

} // namespace hotline
