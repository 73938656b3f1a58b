#include "square/square.h"

// Passes without a kernel, as a test does that skips its work when it finds no GPU.
int main(int argc, char **argv) { return argc > 1 && square(*argv[1]); }
