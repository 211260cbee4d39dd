# A function that starts with a hooked system call, where an entry patch does not fit.  The program
# and the child that it forks return 0.
.globl main
.type main, @function
main:
    call f_forks
    xor %eax, %eax
    ret

.type filler, @function
filler:
    .balign 16, 0xc3
    .fill 5, 1, 0xc3
.type f_forks, @function
f_forks:
    mov $57, %eax
    syscall
    xor %eax, %eax
    xor %ecx, %ecx
    ret
    .balign 16
