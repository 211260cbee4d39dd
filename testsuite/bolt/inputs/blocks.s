# A program whose every branch has a label, so that a test can write its records by hand.  The
# block at .Lagain has two calls and two successors.
	.text
	.globl	main
	.type	main, @function
main:	push	%rbx
	mov	$9, %ebx
.Lagain:
	call	second
.Lback:
	call	first
.Lmore:
	dec	%ebx
.Lloop:
	jnz	.Lagain
	xor	%eax, %eax
	pop	%rbx
.Lfinish:
	ret
	.size	main, . - main

	.type	first, @function
first:	ret
	.size	first, . - first

	.type	second, @function
second:	ret
	.size	second, . - second

	.section .note.GNU-stack, "", @progbits
