// Fails a test whose GPU is absent, which would otherwise run on the CPU and pass.
// It asks the runtime directly, since only acpp may compile <sycl/sycl.hpp>.

#include <hipSYCL/runtime/application.hpp>
#include <hipSYCL/runtime/hardware.hpp>
#include <hipSYCL/runtime/runtime.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

bool has_gpu() {
  bool found = false;
  hipsycl::rt::runtime_keep_alive_token runtime;
  runtime.get()->backends().for_each_backend([&](hipsycl::rt::backend *backend) {
    auto *hardware = backend->get_hardware_manager();
    for (std::size_t i = 0; i < hardware->get_num_devices(); ++i) {
      found = found || hardware->get_device(i)->is_gpu();
    }
  });
  return found;
}

} // namespace

// environment.c calls this. Every library has a copy of both.
extern "C" __attribute__((weak, visibility("hidden"))) void rules_sycl_require_gpu() {
  const char *device = std::getenv("RULES_SYCL_REQUIRED_GPU");
  if (device != nullptr && !has_gpu()) {
    std::fprintf(stderr, "This test needs the device \"%s\", and AdaptiveCpp finds none on this machine. acpp-info lists what it finds.\n", device);
    std::_Exit(1);
  }
}
