# The registry's machines have neither a SYCL compiler nor a conda client. There,
# the smoke workspace must load, and be skipped with SYCL off; the build's one
# Go program must compile. The GitHub workflow builds and runs the kernels.
bcr_test_module:
  module_path: tests/smoke
  matrix:
    platform: [debian12, ubuntu2404]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    smoke:
      name: Load the smoke workspace without a compiler
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      build_flags:
        - --@rules_sycl//sycl:enable=false
      build_targets:
        - //...
        - "@rules_sycl//toolchain/cmd/builder"
