#ifndef PRECOMPILED_API_HPP
#define PRECOMPILED_API_HPP

#include <cmath>
#include <cstddef>

namespace app {
std::size_t size();
bool asserts();
} // namespace app

#endif
