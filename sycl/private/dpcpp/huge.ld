/* The linker script for -flink-huge-device-code; actions/link.bzl adds it to the link.
   Code reaches its data by 32-bit offsets, so device images go behind both. */
SECTIONS {
  . = ALIGN(CONSTANT(MAXPAGESIZE));
  __CLANG_OFFLOAD_BUNDLE__sycl-amdgcn : { *(__CLANG_OFFLOAD_BUNDLE__sycl-amdgcn) }
  __CLANG_OFFLOAD_BUNDLE__sycl-nvptx64 : { *(__CLANG_OFFLOAD_BUNDLE__sycl-nvptx64) }
  __CLANG_OFFLOAD_BUNDLE__sycl-spir64 : { *(__CLANG_OFFLOAD_BUNDLE__sycl-spir64) }
  __CLANG_OFFLOAD_BUNDLE__sycl-spir64_gen : { *(__CLANG_OFFLOAD_BUNDLE__sycl-spir64_gen) }
  __CLANG_OFFLOAD_BUNDLE__sycl-spir64_x86_64 : { *(__CLANG_OFFLOAD_BUNDLE__sycl-spir64_x86_64) }
} INSERT AFTER .bss
