# make bench: see docs/benchmarks.md.  Finished steps are kept, so only what changed is redone.
#
#   PROGRAMS=...        from programs/
#   VARIANTS=...        from variants/, each with any of modifiers/ after a "+"; the baseline first
#   CHECKS=...          from checks/
#   ROUNDS=N            of timing; 0 only builds
#   SLICE=MS            how long each binary runs before the next has its turn
#   INSTRUCTIONS=1      also counts instructions, with callgrind
#   TRAINING_SECONDS=N  how long sampling lasts
#   KEEP_TRAINING=1     uses the profiles at hand, even though Hotline has changed
#   BENCH_DIR=DIR       where the work is done
#   JOBS=N              for the programs' builds
#   WRAPPER=COMMAND     goes before each compiler call and training run, such as nice

PROGRAMS ?= lua
VARIANTS ?= o2 gcov exact+ordered
ROUNDS ?= 11
SLICE ?= 25

$(BUILD)/tools/compare-times: $(call objects,testsuite/bench/compare-times.c) $(LIBRARY)
	$(LINK)

$(BUILD)/tools/count-pages.so: PROJECT_LDFLAGS += -shared
$(BUILD)/tools/count-pages.so: $(call objects,testsuite/bench/count-pages.c)
	$(LINK)

.PHONY: bench bench-sched tools
tools: $(BUILD)/tools/compare-times $(BUILD)/tools/count-pages.so
bench: all tools
	@BUILD='$(BUILD)' GCC='$(GCC)' PROGRAMS='$(PROGRAMS)' VARIANTS='$(VARIANTS)' \
		ROUNDS='$(ROUNDS)' SLICE='$(SLICE)' testsuite/bench/run

bench-sched: all
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/bench/sched
