#pragma once

#include "support/shared.hpp"

Result fields(sycl::queue& queue);
Result nbody(sycl::queue& queue);
