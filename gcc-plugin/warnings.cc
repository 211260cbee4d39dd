// Many of GCC's later warnings depend on what has been inlined, cloned and unrolled, so the plugin
// can bring them on in correct code.  From the point where it changes the code, a plain -Werror
// therefore no longer holds.  Warnings from before that point are as fatal as ever, and so is any
// that the user made an error by name, with -Werror=NAME or a pragma.
#include "passes.h"

namespace hotline
{
namespace
{

std::vector<bool> errors_by_name; // by option

bool is_classified_as_error(int option)
{
    auto kind = classify(option, kind_warning); // the only way to ask
    classify(option, kind);
    return kind == kind_error;
}

} // namespace

// Before any pragma is read: the first for a warning writes down what -Werror makes of it, in the
// same place.
void note_errors_by_name()
{
    for (unsigned option = 0; option < cl_options_count; option++)
        errors_by_name.push_back(is_classified_as_error(int(option)));
}

unsigned keep_new_warnings_harmless()
{
    if (!changes_code())
        return 0;
    end_blanket_werror();
    for (unsigned option = 0; option < cl_options_count; option++)
        if (!errors_by_name[option] && is_classified_as_error(int(option)))
            classify(int(option), kind_warning);
    return 0;
}

} // namespace hotline
