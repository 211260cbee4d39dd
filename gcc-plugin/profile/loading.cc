// `profile=`: reads the profile, and derives the thresholds from it.
//
// A compilation of one unit reads only the records of its own functions.  The whole-program
// analysis of an LTO link reads all of the profile.  A partition reads none: its counts are in the
// bytecode already, and the profile's summary, which is all that the thresholds need, is streamed
// to it.
#include "profile/profile.h"

extern "C" {
#include "formats/profile_file.h"
}

namespace hotline
{
namespace
{

using Names = std::unordered_set<std::string>;

void find_functions_in_profile()
{
    std::vector<hl_unit_function> functions;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        functions.push_back({probe_cfg_of(node->decl), DECL_COMDAT(node->decl) != 0});
    hl_find_in_profile(compilation.loader, functions.data(), functions.size());
}

void derive_thresholds()
{
    ProfileInfo &profile = compilation.profile;
    profile.has_counts = true;
    compilation.thresholds =
        hl_thresholds_for(&profile.summary, profile.exact, &compilation.params);
}

} // namespace

// By bare name, since a static function may be in the profile under another path.
hl_profile *read_for_this_unit(const char *path, hl_error *problem)
{
    Names names;
    std::vector<uint64_t> guids;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        const hl_probe_cfg *cfg = probe_cfg_of(node->decl);
        hl_text name = hl_identity_name(hl_text_of(cfg->identity));
        names.insert(to_string(name));
        guids.insert(guids.end(), {cfg->guid, hl_guid(name)});
    }
    std::sort(guids.begin(), guids.end());
    auto is_wanted = [](hl_text name, void *wanted) {
        return static_cast<Names *>(wanted)->count(to_string(hl_bare_name(name))) != 0;
    };
    hl_profile_filter filter = {is_wanted, guids.data(), guids.size(), &names};
    return hl_profile_load(path, &filter, problem);
}

void load_profile()
{
    hl_error problem;
    hl_profile *profile = is_link_time()
                              ? hl_profile_load(option(HL_OPTION_PROFILE), nullptr, &problem)
                              : read_for_this_unit(option(HL_OPTION_PROFILE), &problem);
    if (!profile)
        fail(problem);
    compilation.loader = hl_loader_new(profile, &compilation.params);
    const char *hash = option(HL_OPTION_INPUT_HASH);
    ProfileInfo &info = compilation.profile = {};
    info.given = true;
    info.exact = profile->exact;
    info.probe_based = profile->probe_based;
    info.summary = profile->summary;
    info.samples = profile->effort.samples;
    info.input_hash = hash ? hash : "";
    if (!is_link_time()) // by then each unit has found its own functions
        find_functions_in_profile();
    list_functions_for_notes();
}

void load_profile_at_link_time(const std::vector<LinkedObject> &objects)
{
    auto counted = std::find_if(objects.begin(), objects.end(), [](const LinkedObject &object) {
        return object.profile.has_counts;
    });
    if (option(HL_OPTION_PROFILE) && !flag_ltrans)
        load_profile();
    else if (counted != objects.end())
        compilation.profile = counted->profile;
    if (counted != objects.end())
        derive_thresholds();
}

// This waits for the unit's first function that the profile covers, so that a unit with none
// compiles exactly as it does without a profile.
void start_using_counts()
{
    if (!has_counts())
        derive_thresholds();
}

void announce_profile_to_gcc()
{
    set_profile_summary(
        gcov_type(double(compilation.profile.summary.max) * compilation.thresholds.count_scale));
    set_hot_threshold();
}

bool is_thorough_profile()
{
    const ProfileInfo &profile = compilation.profile;
    uint64_t samples = profile.samples ? profile.samples
                                       : profile.summary.total / compilation.params.sample_counts;
    return profile.exact || samples >= uint64_t(compilation.params.long_recording_samples);
}

} // namespace hotline
