/* hotline optimize: what its files share.  optimize.c lists the steps. */
#ifndef HOTLINE_COMMAND_OPTIMIZE_H
#define HOTLINE_COMMAND_OPTIMIZE_H

#include "optimize/job.h"
#include "optimize/verdict.h"
#include "optimize/wrappers.h"

/* The results, in the workspace. */
#define PROFILE_FILE "profile"
#define REMARKS_FOLDER "remarks"
#define TRACES_FILE "traces"
#define ORDER_FILE "order.ld"
#define FLAGS_FILE "flags"
#define REPORT_FILE "report.html"
#define VERDICT_FILE "verdict"

/* The folders that keep the programs of each build. */
#define BASELINE "baseline"
#define OPTIMIZED "optimized"
#define ORDERED "ordered"

/* The facts that steps leave for later ones. */
#define STEPS_FACT "steps"         /* a digest for each step that is done */
#define CALLS_FACT "calls"         /* how often the first build called the compiler */
#define OLD_FILES_FACT "old-files" /* how many files it linked without making them */
#define COMPILER_FACT "compiler"   /* the wrapper that it used */
#define COUNTING_FACT "counting"   /* why the program cannot be sampled; else nothing */
#define USER_TIME_FACT "user-time" /* a struct hl_user_time, as text */
#define PROGRAMS_FACT "programs"   /* those that are timed, the largest first */
#define ORDER_FACT "order"         /* what the order gains, while it is to be used */

#define FAILS_WITH_PROBES "the build fails with probes" /* a value of COUNTING_FACT */

struct optimizer {
    const char *build, *train, *measure, *test; /* the last may be NULL */
    const char *options;                        /* more for the plugin, quoted for the shell */
    double record_time, measure_time;

    struct hl_workspace *workspace;
    struct hl_wrappers wrappers;
    const char *hotline, *ldgen; /* quoted for the shell */
    bool owns_tree;        /* what has happened there since the last build began is our doing */
    struct hl_error error; /* set by every function that returns false */
};

/* ---- optimize_build.c ---- */

enum build_kind {
    BUILD_PLAIN,
    BUILD_WITH_PROBES,
    BUILD_INSTRUMENTED,
    BUILD_OPTIMIZED, /* with the order, if ORDER_FACT says so */
    BUILD_FINAL,     /* the same code, without writing remarks */
};

void find_compilers(struct optimizer *optimizer);
bool set_wrappers(struct optimizer *optimizer, enum build_kind kind);

/* These say so when they have succeeded.  The last makes the optimised programs again after a
   change of ORDER_FACT, and compiles nothing if it can. */
bool build_baseline(struct optimizer *optimizer);
bool build_again(struct optimizer *optimizer, enum build_kind kind);
bool link_again(struct optimizer *optimizer);

/* ---- optimize_examine.c ---- */

#define START_CLEAN "start --build with a command that cleans, such as 'make clean'"

/* For a build that has just succeeded. */
bool examine_first_build(struct optimizer *optimizer);
bool examine_later_build(struct optimizer *optimizer);

/* Fails if a source or a build file has been edited since the baseline was built. */
bool check_sources_unchanged(struct optimizer *optimizer);

/* ---- optimize_record.c ---- */

/* The first leaves either a profile or COUNTING_FACT.  The second does nothing without the latter.
 */
bool sample_training(struct optimizer *optimizer);
bool count_training(struct optimizer *optimizer);

struct hl_user_time load_user_time(struct optimizer *optimizer);

/* ---- optimize_order.c ---- */

/* The first writes the order, and sets ORDER_FACT if it pays.  The second links with it. */
bool find_order(struct optimizer *optimizer);
bool apply_order(struct optimizer *optimizer);

/* Goes back to the optimised build without the order, and says why. */
bool drop_order(struct optimizer *optimizer, const char *reason);

/* ---- optimize_judge.c ---- */

/* Finds out which programs the measured command runs, and keeps the baseline's. */
bool keep_baseline(struct optimizer *optimizer);

/* Keeps the same programs of the build that is in the tree. */
bool keep_build(struct optimizer *optimizer, const char *folder);

/* The largest of those, in the tree; NULL if it is stripped. */
const char *main_program(struct optimizer *optimizer);

bool run_tests(struct optimizer *optimizer);

/* Times the builds, writes the report and the flags, and prints the verdict. */
bool judge(struct optimizer *optimizer);

/* For after a workload: fails if that has replaced a program, which could then not be timed. */
bool check_programs_unchanged(struct optimizer *optimizer, const char *subject);

/* The path as the user would type it. */
const char *shown_path(const struct optimizer *optimizer, const char *path);

#endif
