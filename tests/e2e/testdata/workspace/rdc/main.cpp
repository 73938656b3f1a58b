#include <cstdio>

int run_base(), run_top();

int main() { std::printf("%d %d\n", run_base(), run_top()); }
