// Fails the link of a program whose parts were compiled for different SYCL libraries. Each variant of the runtime
// links this with its own LIBRARY. The linker folds equal copies, and prints the symbol's name if two differ.
#define CLAIM \
  "\"rules_sycl: some targets have -fpreview-breaking-changes and others lack it, so they need different SYCL libraries; give it to all with the setting sycl:copt\""

__asm__(".pushsection .rules_sycl.claims,\"G\",@progbits,rules_sycl_" LIBRARY ",comdat\n"
        ".globl " CLAIM "\n.hidden " CLAIM "\n" CLAIM ": .byte 0\n.popsection\n");
