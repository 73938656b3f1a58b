#pragma once

#include "support/shared.hpp"

Result axpy(sycl::queue& queue);
Result gemm(sycl::queue& queue);
Result spmv(sycl::queue& queue);
