#include <sycl/detail/defines_elementary.hpp>

// Every pass compiles this file, so each checks what it was given.
#include "flags/hidden.hpp"
#include <flags/exported.hpp>
#include <renamed/stripped.hpp>

#include "flags/textual.inc"

static_assert(__cplusplus >= 202002L, "--cxxopt");
static_assert(FROM_COPT && FROM_DEPENDENCY && FROM_IMPLEMENTATION && EXPORTED && FORCED == 7);
static_assert(sizeof(TEXT) == 53);
#if defined(PRIVATE_TO_DEPENDENCY) || !defined(NDEBUG) || !defined(__OPTIMIZE__)
#error "wrong macros"
#endif

SYCL_EXTERNAL int device_code() { return 0; }
