// What a compilation says of its own inputs.  The dependency file gains the profile and the
// remarks, so that a build notices when they change.  The command line that goes into the object
// loses the plugin's paths, so that the same sources give the same bytes in any directory.
#include "plugin.h"

extern "C" {
#include "formats/remarks_text.h"
#include "support/directory.h"
}

// The preprocessor's.  GCC does not install mkdeps.h, and only C-family compilers have a reader.
extern cpp_reader *parse_in __attribute__((weak));
class mkdeps *cpp_get_deps(cpp_reader *) __attribute__((weak));
void deps_add_dep(class mkdeps *, const char *) __attribute__((weak));

namespace hotline
{

struct BuildRecordsState {
    bool has_listed_inputs;
};

// This runs when the first source file has been entered, since that has to head the list.
void list_inputs_as_dependencies()
{
    if (std::exchange(compilation.build_records->has_listed_inputs, true))
        return;
    bool has_reader = &parse_in && parse_in;
    verify(PrivateState::dependencies, has_reader || !(lang_GNU_C() || lang_GNU_CXX()));
    mkdeps *dependencies = has_reader ? cpp_get_deps(parse_in) : nullptr;
    if (!dependencies)
        return;
    for (int number = 0; number < HL_OPTION_COUNT; number++) {
        auto id = hl_option_id(number);
        if (hl_plugin_options[id].kind != HL_TAKES_INPUT || !option(id))
            continue;
        deps_add_dep(dependencies, option(id)); // a directory's time shows files coming and going
        hl_paths files = {};
        hl_error problem;
        if (!hl_remarks_list_files(&files, option(id), &problem))
            fail(problem);
        HL_EACH(file, files)
            if (strcmp(*file, option(id)) != 0)
                deps_add_dep(dependencies, *file);
        hl_paths_free(&files);
    }
}

// The hash of the inputs stays, and tells which profile an object was compiled with.  That of the
// plugin goes, since it depends on where the plugin was built.
void drop_paths_from_recorded_switches()
{
    const char *plugin_name = compilation.plugin_name;
    auto has_path = [&](const cl_decoded_option &given) {
        if (given.opt_index == OPT_fplugin_)
            return strstr(lbasename(given.arg), plugin_name) != nullptr;
        return given.opt_index == OPT_fplugin_arg_ && startswith(given.arg, plugin_name) &&
               (strchr(given.arg, '/') ||
                strstr(given.arg, hl_plugin_options[HL_OPTION_PLUGIN_HASH].name));
    };
    cl_decoded_option *first = save_decoded_options, *end = first + save_decoded_options_count;
    save_decoded_options_count = std::remove_if(first, end, has_path) - first;
}

} // namespace hotline
