#include <cstdio>

#include "record.h"

int main() { std::printf("%zu %d %ld %ld\n", sizeof(Record), size_in_sycl(), __cplusplus / 100, standard_in_sycl() / 100); }
