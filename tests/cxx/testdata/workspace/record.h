#pragma once

struct Record {
#ifdef HOUSE_CHECKS
  long guard;
#endif
  int value;
};

int size_in_sycl();
long standard_in_sycl();
