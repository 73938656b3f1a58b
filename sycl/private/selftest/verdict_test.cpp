// Gives the selftest's verdict the results that real GPUs would.

#include "sycl/private/selftest/verdict.hpp"

#include <iostream>
#include <sstream>

int main() {
  using namespace selftest;
  constexpr int nvidia = RULES_SYCL_VENDOR_NVIDIA, amd = RULES_SYCL_VENDOR_AMD, intel = RULES_SYCL_VENDOR_INTEL;
  const std::vector<Architecture> for_nvidia = {{"sm_80", nvidia, 800}, {"sm_90a", nvidia, 0}};
  const std::vector<Architecture> for_amd = {{"gfx11-generic", amd, 0}, {"gfx1100", amd, 0x1100}};
  const std::vector<Architecture> for_intel = {{"acm_g10", intel, RULES_SYCL_ARCH_ACM_G10}, {"pvc", intel, RULES_SYCL_ARCH_PVC}};
  const Code sm_80{nvidia, 800, ""}, sm_90{nvidia, 900, ""}, gfx11{amd, 0x1100, "gfx11-generic"}, pvc{intel, RULES_SYCL_ARCH_PVC, ""};

  const struct {
    std::vector<Architecture> built_for;
    Result result;
    bool passes;
    std::string says;
  } cases[] = {
      {for_nvidia, {"H100", nvidia, "9.0", {sm_90, sm_90}, ""}, true, "ok       H100: ran sm_90 code"},
      {for_nvidia, {"A40", nvidia, "8.6", {sm_80, sm_80}, ""}, true, "ok       A40: ran sm_80 code"},
      {for_nvidia, {"H100", nvidia, "9.0", {sm_80, sm_80}, ""}, false, "it ran sm_80 code, although the program has code for its own sm_90"},
      {for_nvidia, {"H100", nvidia, "9.0", {sm_90, sm_80}, ""}, false, "one library ran sm_90 code, and the other sm_80 code"},
      {for_nvidia, {"T4", nvidia, "7.5", {}, "no binary"}, false, "FAILED   T4: no binary"},
      {for_nvidia, {"CPU", RULES_SYCL_VENDOR_CPU, "", {}, ""}, false, "No kernel ran"},
      {for_amd, {"RX 7800", amd, "gfx1101", {gfx11}, ""}, true, "ran gfx11-generic code"},
      {for_amd, {"RX 7900", amd, "gfx1100:xnack-", {gfx11}, ""}, false, "has code for its own gfx1100"},
      {for_intel, {"Max 1550", intel, "12.60.7", {pvc}, ""}, true, "ran pvc code"},
  };
  int failures = 0;
  for (const auto &test : cases) {
    std::ostringstream out;
    if (report(test.built_for, {test.result}, out) != test.passes || out.str().find(test.says) == std::string::npos) {
      std::cerr << "Wanted " << (test.passes ? "a pass" : "a failure") << " that says \"" << test.says << "\", but got:\n" << out.str();
      ++failures;
    }
  }
  return failures;
}
