#pragma once

#include <array>
#include <cstdint>
#include <string>

using Bytes = std::array<std::int8_t, 4>;

struct Dot {
  int value;
  std::string path; // how the device computed it
};

// Returns the dot product of a and b, computed on the default device.
Dot dot(Bytes a, Bytes b);
