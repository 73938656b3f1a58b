#pragma once

#include "support/shared.hpp"

Result histogram(sycl::queue& queue);
Result reduce(sycl::queue& queue);
Result scan(sycl::queue& queue);
