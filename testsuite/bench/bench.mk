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

COMPARE_TIMES := $(BUILD)/tools/compare-times

$(COMPARE_TIMES): $(call objects,testsuite/bench/compare-times.c) $(LIBRARY)
	$(LINK)

.PHONY: bench tools
tools: $(COMPARE_TIMES)
bench: all $(COMPARE_TIMES)
	@BUILD='$(BUILD)' GCC='$(GCC)' PROGRAMS='$(PROGRAMS)' VARIANTS='$(VARIANTS)' \
		ROUNDS='$(ROUNDS)' SLICE='$(SLICE)' testsuite/bench/run
