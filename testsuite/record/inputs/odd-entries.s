# Functions whose first five bytes cannot simply be replaced.  The program returns 0.
.macro function name
.globl \name
.type \name, @function
\name:
.endm

.balign 64
function main
    call f_into
    call f_tiny
    call f_straddles
    call f_whole
    sub $49, %eax
    ret

# Jumps past the start of the next.
function f_into
    mov $40, %eax
    jmp 1f

# Enters its cold part at the second instruction, while the red zone holds the result.
function f_whole
    inc %eax
1:  inc %eax
    mov %eax, -8(%rsp)
    xor %eax, %eax
    jz 2f
function whole.cold
    ud2
2:  add -8(%rsp), %rax
    ret

function f_tiny
    inc %eax
    ret
function f_unused
    ret

# The next starts two bytes before the end of a cache line.
function filler
    .balign 64, 0xc3
    .fill 62, 1, 0xc3
function f_straddles
    inc %eax
    add $4, %eax
    add $0, %eax
    ret
