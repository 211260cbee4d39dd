// Between GCC's profile_count and profile_probability, and plain numbers.
#ifndef HOTLINE_PLUGIN_GCC_COUNTS_H
#define HOTLINE_PLUGIN_GCC_COUNTS_H

#include "gcc/gcc.h"

namespace hotline
{

// The count, if it can be compared between functions.  Zero if it is only relative to the
// function's entry, as GCC's static estimates are.
inline double ipa_count(profile_count count)
{
    return count.ipa().initialized_p() ? double(count.ipa().to_gcov_type()) : 0;
}

// Counted by a profile, and not relative to the function's entry.
inline bool is_absolute(profile_count count)
{
    return count.initialized_p() && count.ipa() == count;
}

// GCC takes a precise zero as proof that the code never runs.
inline bool is_dead(profile_count count)
{
    return count == profile_count::zero();
}

inline bool is_never_taken(edge each)
{
    return each->probability == profile_probability::never();
}

// Code that ran may become rare by scaling, but never dead.
inline profile_count scaled(profile_count count, double factor)
{
    if (factor == 1 || !ipa_count(count))
        return count;
    return profile_count::from_gcov_type(gcov_type(std::max(ipa_count(count) * factor, 1.0)),
                                         ADJUSTED);
}

// Without an estimate, as under -fno-guess-branch-probability, a block's edges are equally likely.
inline double probability_of(edge each)
{
    return each->probability.initialized_p() ? each->probability.to_sreal().to_double()
                                             : 1.0 / EDGE_COUNT(each->src->succs);
}

// Only 0 becomes "never", which GCC takes as proof that what follows is dead.
inline profile_probability to_probability(double value)
{
    const gcov_type resolution = 1 << 27; // GCC's
    if (value <= 0 || value >= 1)
        return value <= 0 ? profile_probability::never() : profile_probability::always();
    return profile_probability::probability_in_gcov_type(
               std::clamp<gcov_type>(std::llround(value * resolution), 1, resolution - 1),
               resolution)
        .adjusted();
}

} // namespace hotline

#endif
