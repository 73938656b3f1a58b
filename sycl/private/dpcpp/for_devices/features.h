// Device passes read this in place of the C library's <features.h>. Under _FORTIFY_SOURCE that library
// turns memcpy into __memcpy_chk, which no GPU has. The macro is hidden from the library alone,
// so that the user's own code sees it in every pass.
#pragma push_macro("_FORTIFY_SOURCE")
#undef _FORTIFY_SOURCE
#include_next <features.h>
#pragma pop_macro("_FORTIFY_SOURCE")
