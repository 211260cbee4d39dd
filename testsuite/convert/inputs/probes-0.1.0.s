# What version 0.1.0 of the plugin wrote, with gcc -O2 -fno-ident -fno-asynchronous-unwind-tables
# and the options probes and source-root=., for this old.c:
#
#     static volatile int sink;
#     static inline void step(int i) { sink += i; }
#     int old_sum(int limit) { for (int i = 0; i < limit; i++) step(i); return sink; }
	.file	"old.c"
	.text
	.pushsection .pseudo_probe,"o",%progbits,.LDL1000000004
	.8byte 0xceb76de4b57ec918
	.uleb128 5,1
	.uleb128 1
	.byte 0
	.8byte .LDL1000000001
	.uleb128 4
	.byte 128
	.sleb128 .LDL1000000001-.LDL1000000001
	.uleb128 2
	.byte 128
	.sleb128 .LDL1000000002-.LDL1000000001
	.uleb128 4
	.byte 128
	.sleb128 .LDL1000000003-.LDL1000000002
	.uleb128 5
	.byte 128
	.sleb128 .LDL1000000004-.LDL1000000003
	.uleb128 3
	.8byte 0x7d28796a99332eec
	.uleb128 1,0
	.uleb128 1
	.byte 128
	.sleb128 .LDL1000000002-.LDL1000000004
	.popsection
	.section	.text.old_sum,"ax",@progbits
	.p2align 4
	.globl	old_sum
	.type	old_sum, @function
old_sum:
.LDL1000000001:
	testl	%edi, %edi
	jle	.L2
	xorl	%eax, %eax
	.p2align 4,,10
	.p2align 3
.L3:
.LDL1000000002:
	movl	sink(%rip), %edx
	addl	%eax, %edx
	addl	$1, %eax
.LDL1000000003:
	movl	%edx, sink(%rip)
	cmpl	%eax, %edi
	jne	.L3
.L2:
.LDL1000000004:
	movl	sink(%rip), %eax
	ret
	.size	old_sum, .-old_sum
	.local	sink
	.comm	sink,4,4
	.pushsection .debug.hotline,"",%progbits
	.byte	1, 8
	.string	""
	.uleb128 0
	.popsection
	.pushsection .pseudo_probe_desc,"G",%progbits,.hotline_7d28796a99332eec,comdat
	.ascii	"\354.3\231jy(}nb\360|\223}\005\001\nold.c;step"
	.popsection
	.pushsection .hotline_shapes,"G",%progbits,.hotline_7d28796a99332eec,comdat
	.string	"\001\354.3\231jy(}nb\360|\223}\005\001\001\237\016\002"
	.string	"\001\001"
	.popsection
	.pushsection .pseudo_probe_desc,"G",%progbits,.hotline_ceb76de4b57ec918,comdat
	.ascii	"\030\311~\265\344m\267\3160\264*Y\257k3\001\007old_sum"
	.popsection
	.pushsection .hotline_shapes,"G",%progbits,.hotline_ceb76de4b57ec918,comdat
	.string	"\001\030\311~\265\344m\267\3160\264*Y\257k3\001\005"
	.string	"t\200eL\322%O\037\"\006"
	.string	"\001\001\003\002\003\003\002\003\004\004"
	.popsection
	.section	.note.GNU-stack,"",@progbits
