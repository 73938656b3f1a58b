#include "sycl/private/selftest/verdict.hpp"

#include <glob.h>

#include <algorithm>
#include <fstream>

#include "sycl/private/dpcpp/runtime/gpus.h"

namespace selftest {
namespace {

// Linux gives every GPU a render node, which has the PCI number of its vendor.
int machine_has_intel_gpu() {
  glob_t nodes{};
  glob("/sys/class/drm/renderD*/device/vendor", 0, nullptr, &nodes);
  bool found = false;
  for (size_t i = 0; i < nodes.gl_pathc; ++i) {
    std::string vendor;
    std::ifstream(nodes.gl_pathv[i]) >> vendor;
    found = found || vendor == "0x8086";
  }
  globfree(&nodes);
  return found;
}

const struct Vendor {
  int number;
  const char *name, *setting, *backend, *needs;
  int (*is_present)();
} vendors[] = {
    {RULES_SYCL_VENDOR_NVIDIA, "NVIDIA", "cuda_arch", "cuda", "NVIDIA's driver and a runtime with the CUDA adapter", machine_has_nvidia_gpu},
    {RULES_SYCL_VENDOR_AMD, "AMD", "hip_arch", "hip", "ROCm's HIP runtime and a runtime with the HIP adapter", machine_has_amd_gpu},
    {RULES_SYCL_VENDOR_INTEL, "Intel", "intel_arch", "level_zero", "Intel's compute runtime and the Level Zero loader", machine_has_intel_gpu},
};

// Returns the GPU that an architecture is for: sm_90 for sm_90a, and gfx90a for gfx90a:xnack+.
std::string processor_of(const std::string &name) {
  return name.substr(0, name.rfind("sm_", 0) == 0 ? name.find_first_of("af") : name.find(':'));
}

std::string name_of(const Code &code, const std::vector<Architecture> &built_for) {
  if (code.vendor == RULES_SYCL_VENDOR_AMD) {
    return code.amd_processor;
  }
  if (code.vendor == RULES_SYCL_VENDOR_NVIDIA) {
    return "sm_" + std::to_string(code.number / 10);
  }
  for (const Architecture &architecture : built_for) {
    if (architecture.vendor == code.vendor && architecture.number == code.number) {
      return architecture.name;
    }
  }
  return "generic";
}

// Returns the architecture of an NVIDIA or AMD GPU.
std::string own_architecture(const Result &result) {
  std::string digits = result.version;
  digits.erase(std::remove(digits.begin(), digits.end(), '.'), digits.end());
  return result.vendor == RULES_SYCL_VENDOR_NVIDIA ? "sm_" + digits : processor_of(result.version);
}

// Says what is wrong with a device on which kernels were launched, or returns "".
std::string fault_of(const Result &result, const std::vector<Architecture> &built_for) {
  if (!result.error.empty()) {
    return result.error;
  }
  const std::string own = own_architecture(result), first = name_of(result.codes.front(), built_for);
  for (const Code &code : result.codes) {
    if (name_of(code, built_for) != first) {
      return "one library ran " + first + " code, and the other " + name_of(code, built_for) + " code";
    }
  }
  const bool has_own = std::any_of(built_for.begin(), built_for.end(), [&](const Architecture &a) { return processor_of(a.name) == own; });
  return has_own && first != own ? "it ran " + first + " code, although the program has code for its own " + own : "";
}

} // namespace

bool report(const std::vector<Architecture> &built_for, const std::vector<Result> &results, std::ostream &out) {
  out << "Built for:";
  for (const Architecture &architecture : built_for) {
    out << ' ' << architecture.name;
  }
  out << '\n';

  bool passed = true;
  std::vector<int> used;
  for (const Result &result : results) {
    if (result.codes.empty() && result.error.empty()) {
      out << "skipped  " << result.device << ": the program has no code for it\n";
      continue;
    }
    used.push_back(result.vendor);
    const std::string fault = fault_of(result, built_for);
    if (fault.empty()) {
      out << "ok       " << result.device << ": ran " << name_of(result.codes.front(), built_for) << " code\n";
    } else {
      out << "FAILED   " << result.device << ": " << fault << '\n';
      passed = false;
    }
  }

  for (const Vendor &vendor : vendors) {
    const bool named = std::any_of(built_for.begin(), built_for.end(), [&](const Architecture &a) { return a.vendor == vendor.number; });
    if (std::count(used.begin(), used.end(), vendor.number) > 0 || (!named && !vendor.is_present())) {
      continue;
    }
    if (!vendor.is_present()) {
      out << "untested " << vendor.setting << ": this machine has no " << vendor.name << " GPU\n";
    } else if (!gpus_are_selected(vendor.backend)) {
      out << "untested this machine's " << vendor.name << " GPU: the chosen device is another\n";
    } else if (!named) {
      out << "untested this machine's " << vendor.name << " GPU: build with --@rules_sycl//sycl:" << vendor.setting << "=native\n";
    } else {
      out << "FAILED   " << vendor.setting << " is set, but this machine's " << vendor.name << " GPU went unused. It needs " << vendor.needs
          << "; see docs/devices.md of rules_sycl.\n";
      passed = false;
    }
  }
  if (used.empty()) {
    out << "FAILED   No kernel ran. To see which devices the runtime finds, and why it misses others, run:\n"
           "         bazel run @rules_sycl//toolchain/cmd/syclconfig -- doctor\n";
  }
  return passed && !used.empty();
}

} // namespace selftest
