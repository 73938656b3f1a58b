#include <unistd.h>

// Has no SYCL code itself, and starts a program that has.
int main(int argc, char **argv) { return argc < 2 || execv(argv[1], argv + 1); }
