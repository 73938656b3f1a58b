// Judges what the selftest saw on each device. This part is plain C++, so it can be tested without a GPU.

#pragma once

#include <rules_sycl/arch.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace selftest {

// An architecture that the build names. The numbers are those of <rules_sycl/arch.hpp>.
struct Architecture {
  std::string name;
  int vendor;
  int number;
};

// What a piece of device code knows of the architecture that it was compiled for.
struct Code {
  int vendor;
  int number;
  char amd_processor[24];
};

// What happened on one device.
struct Result {
  std::string device;      // the device's name
  int vendor;              // RULES_SYCL_VENDOR_NVIDIA, _AMD or _INTEL for a GPU of theirs, and otherwise _CPU
  std::string version;     // "9.0" for an NVIDIA GPU, or "gfx90a:xnack-" for an AMD one; empty if unknown
  std::vector<Code> codes; // one for each piece of code that ran; none if the program has no code for the device
  std::string error;       // why the kernels failed, or empty
};

// Prints a line for each device and each problem, and returns whether the test passes.
bool report(const std::vector<Architecture> &built_for, const std::vector<Result> &results, std::ostream &out);

} // namespace selftest
