#include "gcc/messages.h"

#include "gcc/queries.h"

namespace hotline
{

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::string message = capture([&](FILE *stream) { vfprintf(stream, format, arguments); });
    va_end(arguments);
    inform(UNKNOWN_LOCATION, "hotline: %s: %s", is_link_time() ? "link" : main_input_filename,
           message.c_str());
}

void explain(dump_user_location_t where, const char *format, ...)
{
    if (!dump_enabled_p())
        return;
    va_list arguments;
    va_start(arguments, format);
    std::string message = capture([&](FILE *stream) { vfprintf(stream, format, arguments); });
    va_end(arguments);
    dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, where, "hotline: %s\n", message.c_str());
}

void fail(const hl_error &problem)
{
    fatal_error(UNKNOWN_LOCATION, "hotline: %s", problem.message);
}

} // namespace hotline
