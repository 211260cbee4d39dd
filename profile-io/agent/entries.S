/* SPDX-License-Identifier: MIT-0

   The agent's entry points.  They are reached from the middle of the program's code, so they keep
   every register and the flags.  Each passes its C function a struct registers. */

        .section .entries, "a"                  /* struct hl_agent_entries */
        .irp name, start, arm, intercept, map_file, cloned, first_call
        .long enter_\name
        .endr

        .text
        .irp name, start, arm, intercept, map_file, cloned, first_call
enter_\name:
        pushfq
        push %rax
        lea \name(%rip), %rax
        jmp enter
        .endr

enter:
        .irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
        push %\register
        .endr
        mov %rsp, %rbp
        mov %rsp, %rdi
        and $-16, %rsp
        cld
        call *%rax
        mov %rbp, %rsp
        .irp register, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
        pop %\register
        .endr
        popfq
        ret $128                                /* HL_RED_ZONE */

/* Stands in for a handler of the program's (handlers.c).  It ends with a jump, so that the handler
   returns, and unwinds, as if the kernel had called it. */
        .globl stand_in
        .hidden stand_in
stand_in:
        push %rdi
        push %rsi
        push %rdx
        lea 24(%rsp), %rsi
        call move_frame
        mov %rdx, %r11
        pop %rdx
        pop %rsi
        pop %rdi
        add %rax, %rsi
        add %rax, %rdx
        add %rax, %rsp
        xor %eax, %eax
        jmp *%r11

/* Unwinders know a signal frame by exactly these two instructions. */
        .globl return_from_signal
        .hidden return_from_signal
return_from_signal:
        movq $15, %rax                          /* SYS_rt_sigreturn */
        syscall

        .section .note.GNU-stack, "", @progbits
