# Measuring a listing: which forms it yields, and what becomes of those that cannot run.  The times
# themselves are for the benchmark to judge (testsuite/bench/sched).
[[ $(uname -m) == x86_64 ]] || unsupported "needs x86-64"

row() {
    printf 'f\tgeneric\tpattern/0\t%s\t%s\t%s\t%s\n' "$@"
}
{
    echo '# hotline instructions, version 1'
    row alu.1 1 10 'addq %rsi, %rdi'
    row alu.1 1 5 'addq %r8, %rsp'
    row alu.2 5 - 'addl table+8(%rip), %ecx'
    row cmp.1 1 0 'cmpb %sil, %dl'
    row store.3 1 0 'movq %rax, %fs:0'
    row divide.4 20 0 'idivq %rbx'
    row sse.none - 0 'sqrtsd %xmm9, %xmm0'
    row other.5 1 0 'ud2'
    row other.5 1 0 'syscall'
    row other.5 1 0 'popq %rbx'
    row other.5 1 0 'jne .L5'
    row other.5 1 0 'frobnicate %rax'
    row other.5 1 0 'pushq %rax; popq %rbx'
} >f.instructions

hotline sched measure --cc "$GCC" -o times.csv f.instructions 2>messages
expect_match "it says how many it measured" 'measured 6 of 12 forms, 5 of them with a latency' \
    "$(<messages)"
expect_equal "a pipe gets no progress line" 1 "$(tr '\r' '\n' <messages | wc -l)"
expect_match "the columns" '^opcode_name,config,sched_class,latency,' "$(head -1 times.csv)"

time='[0-9]+\.[0-9]{2}'
has() {
    expect_match "$1" "^$2" "$(<times.csv)"
}
has "instructions of one form add up" "add_r64_r64,through a register,alu.1,$time,$time,1,15,"
has "a load is chained through its address" "add_r32_m32,through the address,alu.2,$time,$time,5,,"
has "a comparison is chained through the flags" "cmp_r8_r8,through the flags,cmp.1,$time,"
has "a store has only a throughput" "mov_m64_r64,no chain[^,]*,store.3,,$time,"
has "an unmodelled instruction is measured" "sqrtsd_xmm_xmm,[^,]*,sse.none,$time,$time,,"
has "an illegal instruction is an error row" 'ud2,.*,,,1,.*illegal on this CPU$'
has "a system call is not run" 'syscall,.*involves the system$'
has "nor is a pop" 'pop_r64,.*uses the stack$'
has "nor a jump" 'jnz_i,.*transfers control$'
has "a rejected line spoils no other" 'frobnicate,.*assembler rejects it$'
has "a sequence is left out" 'pushq,.*several instructions$'
check "the result can be analysed" hotline sched analyze --min-points 1 times.csv

{ head -1 f.instructions && row other.5 1 0 ret; } >ret.instructions
expect_failure "nothing measurable" 1 'none of the 1 forms.*transfers control' \
    hotline sched measure --cc "$GCC" -o none.csv ret.instructions
check_not "and no output" test -e none.csv
head -c 50 f.instructions >cut.instructions
expect_failure "a line cut short" 1 '^cut.instructions:2: expected' \
    hotline sched measure -o none.csv cut.instructions
mkdir empty
expect_failure "an empty directory" 1 'no instruction in 0 ' hotline sched measure -o none.csv empty
expect_failure "another kind of file" 1 'expected a listing' hotline sched measure -o none.csv times.csv
expect_failure "an unknown CPU" 1 "cannot compile.*-mtune='z80'" \
    hotline sched measure --cc "$GCC" --tune z80 -o none.csv
