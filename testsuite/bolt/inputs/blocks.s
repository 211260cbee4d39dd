# A program whose every branch has a label, so that a test can write its records by hand.  The
# block at `again` has two calls and two successors.
	.text
	.globl	main
	.type	main, @function
main:	push	%rbx
	mov	$9, %ebx
again:	call	second
back:	call	first
more:	dec	%ebx
loop:	jnz	again
leave:	xor	%eax, %eax
	pop	%rbx
finish:	ret
	.size	main, . - main

	.type	first, @function
first:	ret
	.size	first, . - first

	.type	second, @function
second:	ret
	.size	second, . - second

	.section .note.GNU-stack, "", @progbits
