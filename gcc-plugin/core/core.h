/* core/: the plugin's decisions that need no GCC type.  They are plain C, so that unit tests reach
   them, and they work as well at link time, where there are no function bodies.

       params.def        the optimiser's thresholds and costs
       probe_cfg         a function's blocks and calls, numbered
       inline_context    which inline instance a probe belongs to
       next_branch       which branch of the source a jump stands for
       evidence          a count with its origin and its samples
       profile_loader    the counts of a function's blocks, from its records in the profile
       profile_names     which of the profile's names belongs to a function
       profile_match     which of a record's counts belongs to a probe
       context_tracker   the counts of one inline instance
       thresholds        the scale of counts, and what is hot
       inline_budget     which calls are worth their size
       distribution      which targets of an indirect call are worth promoting
       ext_tsp           the order of a function's blocks
       replay*           which remark speaks of a call
       source_path       the path in the names of static functions

   This header is how the plugin's C++ files include them. */
#ifndef HOTLINE_PLUGIN_CORE_CORE_H
#define HOTLINE_PLUGIN_CORE_CORE_H

#ifdef __cplusplus
extern "C" {
#endif

#include "core/context_tracker.h"
#include "core/distribution.h"
#include "core/ext_tsp.h"
#include "core/inline_budget.h"
#include "core/inline_context.h"
#include "core/next_branch.h"
#include "core/params.h"
#include "core/probe_cfg.h"
#include "core/profile_loader.h"
#include "core/profile_names.h"
#include "core/replay.h"
#include "core/replay_paths.h"
#include "core/source_path.h"
#include "core/thresholds.h"

#ifdef __cplusplus
}
#endif

#endif
