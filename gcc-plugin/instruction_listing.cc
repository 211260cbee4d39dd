// `instructions=`: lists each instruction with what GCC's scheduling model believes of it, for
// `hotline sched`.  The text is overheard while `final` writes it, since running a pattern's output
// code a second time could change the assembly.
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

// The compiler has no names for attribute values.  The build takes them from its header.
const char *const type_names[] = {
#include "instruction-types.inc"
};

struct Modelled {
    std::string pattern, sched_class;
    int64_t latency, count;
};

std::unordered_map<int, Modelled> modelled; // for this function, by the instruction's uid
std::string listing;

FILE *real_output;
char *overheard;
size_t overheard_size, overheard_used;
decltype(targetm.asm_out.final_postscan_insn) target_postscan;

Modelled ask_model(rtx_insn *insn, int64_t count)
{
    std::string type = type_names[get_attr_type(insn)];
    bool reserves = insn_default_latency(insn) > 0 ||
                    capture([&](FILE *stream) { print_reservation(stream, insn); }) != "nothing";
    Modelled answer = {get_insn_name(INSN_CODE(insn)),
                       type + "." +
                           (reserves ? std::to_string(internal_dfa_insn_code(insn)) : "none"),
                       reserves ? insn_default_latency(insn) : -1, count};
    extract_constrain_insn(insn);
    answer.pattern += "/" + std::to_string(std::max(which_alternative, 0));
    return answer;
}

// In the profile's own unit, or -1.
int64_t count_of(basic_block block)
{
    if (facts_of(cfun->decl).goes_apart)
        return 0;
    if (!profile_info || !block->count.ipa().initialized_p())
        return -1;
    return std::llround(measured(block->count) / (has_counts() ? thresholds.unit : 1));
}

// Of what was written since the last instruction: neither labels, directives and comments, nor the
// text of a basic asm, which `final` does not announce.
std::string take_instruction_text()
{
    fflush(asm_out_file);
    hl_text rest = {overheard + overheard_used, overheard_size - overheard_used}, line;
    overheard_used = overheard_size;
    while (hl_text_take_until(&rest, ASM_APP_OFF, &line))
        continue;
    std::string text;
    while (hl_text_take_until(&rest, "\n", &line)) {
        std::string code = to_string(line);
        code = to_string(hl_text_trim(to_text(code.substr(0, code.find("\t" ASM_COMMENT_START)))));
        if (line.start[0] == '\t' && !code.empty() && code[0] != '.')
            text += (text.empty() ? "" : "; ") + code;
    }
    return text;
}

void after_instruction(FILE *file, rtx_insn *insn, rtx *operands, int operand_count)
{
    if (target_postscan)
        target_postscan(file, insn, operands, operand_count);
    std::string text = take_instruction_text(), function = clone_name_of(cfun->decl);
    auto found = modelled.find(INSN_UID(insn));
    if (found == modelled.end() || text.empty())
        return;
    const Modelled &model = found->second;
    hl_instruction row = {
        function.c_str(), tuning_name(), model.pattern.c_str(), model.sched_class.c_str(),
        model.latency,    model.count,   text.c_str()};
    listing += capture([&](FILE *stream) { hl_instruction_write(stream, &row); });
}

} // namespace

unsigned start_listing_instructions()
{
    if (!option(HL_OPTION_INSTRUCTIONS))
        return 0;
    int64_t count = -1;
    dfa_start(); // the scheduler has freed the table that the questions use
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
        if (NOTE_INSN_BASIC_BLOCK_P(insn))
            count = count_of(NOTE_BASIC_BLOCK(insn));
        else if (NONDEBUG_INSN_P(insn) && recog_memoized(insn) >= 0)
            modelled[INSN_UID(insn)] = ask_model(insn, count);
    dfa_finish();

    overheard_used = 0;
    real_output = std::exchange(asm_out_file, open_memstream(&overheard, &overheard_size));
    target_postscan = std::exchange(targetm.asm_out.final_postscan_insn, after_instruction);
    return 0;
}

unsigned finish_listing_instructions()
{
    if (!real_output)
        return 0;
    targetm.asm_out.final_postscan_insn = target_postscan;
    fclose(asm_out_file);
    asm_out_file = std::exchange(real_output, nullptr);
    fwrite(overheard, 1, overheard_size, asm_out_file);
    free(overheard);
    modelled.clear();
    return 0;
}

void write_instruction_listing()
{
    if (!listing.empty())
        write_report(option(HL_OPTION_INSTRUCTIONS), HL_LISTING_SUFFIX,
                     capture(hl_listing_write_header) + listing);
}

} // namespace hotline
