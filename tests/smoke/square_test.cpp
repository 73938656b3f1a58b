#include <cstdio>

#include "square.h"

int main() {
  const int result = square(12);
  std::printf("12 squared is %d\n", result);
  return result == 144 ? 0 : 1;
}
