// The identities (model/identity.h) of GCC's functions, and what the plugin remembers of each.
#ifndef HOTLINE_PLUGIN_NAMES_H
#define HOTLINE_PLUGIN_NAMES_H

#include "plugin.h"

namespace hotline
{

// Why GCC cannot inline a function.  Its own message is the same for all of them.
enum class Peculiarity { none, setjmp, alloca, label_address };

// Whether a function has counts; or has none though the profile would have shown that it ran.
enum class Training { unknown, counted, missed };

enum class Recursion { none, possible, certain };

// What has to be known of a function at link time, where its source and body are out of reach.
// Clones start with a copy of their origin's.
struct Facts {
    std::string path; // of its translation unit, if it is static
    uint64_t signature = 0;
    Peculiarity peculiarity = Peculiarity::none;
    Training training = Training::unknown;
    bool holds_counts = false; // its own, or those of a function that is inlined into it
    bool goes_apart = false;   // from hot code, in the link
    Recursion recursion = Recursion::none;
    int register_words = 0;      // of stack, for saved and spilled registers; an estimate
    unsigned declined_flags = 0; // of those for hot code, by the functions inlined into it
    std::vector<const hl_context *> contexts; // of the probes in its body, after early inlining
};
Facts &facts_of(tree function);

// Notes which functions are static, before GCC starts to localise and promote them.
void start_naming();

// Makes `replay` from the remarks, once the functions are known that they may speak of.
void start_replay();

// True if the unit, or at link time the program, has a function that a remark may mean by this
// name.
bool is_defined_here(const char *name);

// Without the path and a clone's suffix.
std::string bare_name(const char *name);

std::string symbol_of(tree function);

// That of the source function, for a clone too.
std::string identity_of(tree function);
hl_outline *outline_of(tree function);

// The identity with a clone's suffix, as remarks name a caller.
std::string clone_name_of(tree function);

// Gives the unit's outlines the names under which the profile knows them.
void find_in_profile();

} // namespace hotline

#endif
