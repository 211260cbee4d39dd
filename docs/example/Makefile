CFLAGS = -O2
LDLIBS = -lm
objects := $(patsubst %.c,%.o,$(wildcard *.c))

.PHONY: all check
.DELETE_ON_ERROR:
all: logq training.log measured.log answers.txt

logq: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
$(objects): logq.h

# The first build makes up two logs, and gives the answers that later builds must repeat.
training.log: | logq
	./logq generate 100000 1 >$@
measured.log: | logq
	./logq generate 100000 2 >$@
answers.txt: measured.log | logq
	./measure ./logq >$@

check: all
	./measure ./logq | cmp - answers.txt
