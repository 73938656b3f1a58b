#include "square.hpp"

// With an argument, reads past the end of an array.
int main(int argc, char**) { return square(7) == 49 && element(argc + 2) == 0 ? 0 : 1; }
