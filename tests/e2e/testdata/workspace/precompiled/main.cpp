#include "precompiled/api.hpp"

#include <cstdio>

int main() { std::printf("%zu %d\n", app::size(), app::asserts()); }
