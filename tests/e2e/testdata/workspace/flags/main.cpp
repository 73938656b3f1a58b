#include <cstdio>

#if defined(TEXT) || defined(FROM_IMPLEMENTATION) || !EXPORTED || !FROM_DEPENDENCY
#error "wrong macros"
#endif

const char *text();
int generated();

int main() { std::printf("%s\n%d\n", text(), generated()); }
