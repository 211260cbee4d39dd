# make bench: see docs/benchmarks.md.  Finished steps are kept, so only what changed is redone.
#
#   PROGRAMS=...        from programs/, or a set from the file `sets`: tuning, test or all
#   VARIANTS=...        from variants/, each with any of modifiers/ after a "+"; the baseline first
#   CHECKS=...          from checks/
#   ORDERING=...        any of link, scale and interpreters: see docs/benchmarks.md#ordering.
#                       The default is link, if its tools are there and no PROGRAMS are named
#   ORDER_SETS=DIR      also compares ldgen with LLVM on these traces, as order.sh describes
#   MODE=...            what to time: measure, or untrained, a mode that training never runs
#   ROUNDS=N            of timing in each run, each at the next of 8 placements; 0 only builds
#   RUNS=N              how often all the programs are timed
#   GOALS=1             compares the results with the goals of goals.awk
#   SLICE=MS            how long each binary runs before the next has its turn
#   INSTRUCTIONS=1      also counts instructions and simulated mispredictions, with callgrind
#   TRAINING_SECONDS=N  how much CPU time is sampled
#   KEEP_TRAINING=1     uses the profiles at hand, even though Hotline has changed
#   BENCH_DIR=DIR       where the work is done
#   JOBS=N              for the programs' builds
#   WRAPPER=COMMAND     goes before each compiler call and training run, such as nice

ifeq ($(origin ORDERING)$(origin PROGRAMS),undefinedundefined)
ORDERING := link
bench: export IF_POSSIBLE := 1
endif
PROGRAMS ?= lua
VARIANTS ?= o2 gcov exact+ordered
MODE ?= measure
ROUNDS ?= 8
RUNS ?= 2
SLICE ?= 25

$(BUILD)/tools/compare-times: $(call objects,testsuite/bench/compare-times.c) $(PROGRAM_ARCHIVES)
	$(LINK)

define BENCH_ORDERING
@export BUILD='$(BUILD)' GCC='$(GCC)'; status=0; \
	for name in $(ORDERING); do testsuite/bench/order-$$name.sh || status=1; done; \
	$(if $(ORDER_SETS),testsuite/bench/order.sh '$(ORDER_SETS)' || status=1;) exit $$status
endef

.PHONY: bench bench-report bench-coin bench-fleet bench-fleet-merge bench-optimize \
	bench-order bench-sched bench-soak tools
tools: $(BUILD)/tools/compare-times
bench: all tools
	@BUILD='$(BUILD)' GCC='$(GCC)' PROGRAMS='$(PROGRAMS)' VARIANTS='$(VARIANTS)' \
		MODE='$(MODE)' ROUNDS='$(ROUNDS)' RUNS='$(RUNS)' SLICE='$(SLICE)' testsuite/bench/run
	$(BENCH_ORDERING)

# Every program against every rival, and the goals.
bench-report: PROGRAMS = all
bench-report: VARIANTS = o2 gcov gcov+partial gcov+tuned clang sampled sampled+size exact gcov+lto \
	sampled+lto
bench-report: MODE = measure untrained
bench-report: ROUNDS = 4
bench-report: ORDERING =
bench-report: export GOALS = 1
bench-report: bench

# hotline optimize on every program, against the benchmark's own figure.
bench-optimize: PROGRAMS = all
bench-optimize: VARIANTS = o2 sampled
bench-optimize: RUNS = 1
bench-optimize: ORDERING =
bench-optimize: export CHECKS = optimize
bench-optimize: bench

bench-order: ORDERING := link scale interpreters
bench-order: $(BUILD)/bin/hotline $(BUILD)/bin/ldgen
	$(BENCH_ORDERING)

bench-coin: all tools
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/bench/coin

bench-fleet: ROUNDS = 64
bench-fleet: all tools
	@BUILD='$(BUILD)' GCC='$(GCC)' ROUNDS='$(ROUNDS)' testsuite/bench/fleet-gain

bench-fleet-merge: all
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/bench/fleet-merge

bench-sched: all
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/bench/sched

bench-soak: all
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/bench/soak
