# make demo: the whole job on the program in example/.

.PHONY: demo
demo: all tools
	@BUILD='$(BUILD)' GCC='$(GCC)' docs/demo
