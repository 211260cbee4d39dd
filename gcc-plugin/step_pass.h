// A pass of GCC that runs a list of plain functions, so that pipeline.cc can read as a table.
#ifndef HOTLINE_PLUGIN_STEP_PASS_H
#define HOTLINE_PLUGIN_STEP_PASS_H

#include "gcc/gcc.h"

namespace hotline
{

// A function without arguments.  It returns nothing, or the TODO_ flags that GCC should act on.
class Step
{
public:
    template <class Function> Step(Function function)
    {
        if constexpr (std::is_void_v<decltype(function())>)
            run = [function] { return function(), 0U; };
        else
            run = function;
    }

    std::function<unsigned()> run;
};

using Steps = std::vector<Step>;

// `Base` is one of GCC's kinds of pass, and `hooks` are the further arguments of its constructor.
// A name that does not start with '*' gets a dump file, and is heard by -fopt-info for its `group`.
template <class Base> class StepPass : public Base
{
public:
    template <class... Hooks>
    StepPass(opt_pass_type kind, const char *pass_name, optgroup_flags_t group, Steps steps,
             Hooks... hooks)
        : Base({kind, pass_name, group, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g, hooks...),
          steps(std::move(steps))
    {
    }

    unsigned execute(function *) override
    {
        unsigned todo = 0;
        for (const Step &step : steps)
            todo |= step.run();
        return todo;
    }

private:
    Steps steps;
};

} // namespace hotline

#endif
