/* The agent's image.  The offsets are those of tracee/agent_abi.h.  Its variables are not in the
   image, but in pages that it maps for itself, so it may define none. */
SECTIONS {
    .text 0 : { image = .; KEEP(*(.entries)) *(.text .text.* .rodata .rodata.*) }
    ASSERT(. <= 0x3000, "the agent's code reaches its stubs")
    .data : { *(.data .data.* .bss .bss.* .got .got.*) }
    ASSERT(SIZEOF(.data) == 0, "the agent has a variable or needs a relocation")
    inherited = image + 0x4000;
    process = image + 0x5000;
    channel = image + 0x6000;
    /DISCARD/ : { *(*) }
}
