#include "kernels/fill.hpp"

int main() { return fill() == 42 ? 0 : 1; }
