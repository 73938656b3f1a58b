#include "record.h"

int size_in_sycl() { return sizeof(Record); }
long standard_in_sycl() { return __cplusplus; }
