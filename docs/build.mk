# make demo: optimises a copy of the program in example/, as docs/optimize.md does.

DEMO := hotline optimize --build make --train './train ./logq' --measure './measure ./logq' \
	--test 'make check' -o optimized

.PHONY: demo
demo: all
	@rm -rf $(BUILD)/demo && cp -r docs/example $(BUILD)/demo
	@printf '%s\n' '$$ cd $(BUILD)/demo' "\$$ $(DEMO)"
	@cd $(BUILD)/demo && unset MAKEFLAGS MFLAGS MAKELEVEL && export CC='$(GCC)' && ../bin/$(DEMO)
