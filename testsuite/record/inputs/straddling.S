/* Calls of prctl, whose numbers are set by instructions at each offset in the last word of a cache
   line.  The very last offset leaves no way to hook one while it runs, and is there if CRAMPED.
   Only a long jump reaches the padding from the call at offset 5. */

#ifdef CRAMPED
#define OFFSETS 0, 1, 2, 3, 4, 5, 6, 7
#else
#define OFFSETS 0, 1, 2, 3, 4, 5, 6
#endif

        .text
        .irp offset, OFFSETS
        .p2align 6, 0xc3
        .fill 184 + \offset, 1, 0xc3
straddle_\offset:
        mov $157, %eax                          /* SYS_prctl */
        syscall
        ret
        .fill (\offset == 5) & 192, 1, 0xc3
        .p2align 4, 0xc3
        mov $0, %eax
        ret
        .p2align 4
        .endr

        .globl make_straddling_calls
make_straddling_calls:
        .irp offset, OFFSETS
        mov $3, %edi                            /* PR_GET_DUMPABLE */
        call straddle_\offset
        cmp $1, %eax
        jne wrong
        .endr
        ret
wrong:  ud2

        .section .note.GNU-stack, "", @progbits
