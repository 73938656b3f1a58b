name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: Bazel ${{ matrix.bazel }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        bazel: [7.x, 8.x, 9.x]
    # Debian, because ocloc and BuildBox are unpacked from its archive.
    # Privileged, because Bazel's sandbox and the isolated worker create namespaces.
    container:
      image: debian:12
      options: --privileged
    env:
      RULES_SYCL_BAZEL: bazelisk
      RULES_SYCL_REGISTRY: "on"
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
    steps:
      - name: Install the C++ toolchain
        run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl g++ git
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - uses: mamba-org/setup-micromamba@v2
      - name: Install Bazelisk
        run: go install github.com/bazelbuild/bazelisk@v1.26.0
      - name: Run every check
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          tools/test

  # This job has never been run, and so may fail without failing the workflow. It is the only one with a real
  # compiler from intel/llvm. That has no CPU device, so Intel's is installed and registered as a user's would be.
  intel-llvm:
    name: intel/llvm 7.2 (not yet run)
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the CPU device
        run: |
          micromamba create --yes --prefix "$HOME/cpu" --override-channels --channel conda-forge intel-opencl-rt=2025.3.2
          sudo apt-get update && sudo apt-get install --yes --no-install-recommends libhwloc15 ocl-icd-libopencl1
          sudo mkdir -p /etc/OpenCL/vendors
          echo "$HOME/cpu/lib/intel-ocl-cpu/libintelocl.so" | sudo tee /etc/OpenCL/vendors/intel-cpu.icd
      - name: Replace the smoke workspace's compiler
        working-directory: tests/smoke
        run: |
          sed -i '/^sycl.conda/d' MODULE.bazel
          cat >>MODULE.bazel <<'END'
          sycl.archive(
              urls = ["https://github.com/intel/llvm/releases/download/v7.2.0/sycl_linux.tar.gz"],
              sha256 = "385586a25e75ac727883f0be5e442dec0ee81b3c20f9a29037a79921ad2f1728",
          )
          sycl.cuda(version = "12.9")
          sycl.rocm(version = "6.4.3")
          END
      - name: Run SPIR-V on the CPU, and build for two NVIDIA architectures
        working-directory: tests/smoke
        run: bazelisk test --test_output=all --@rules_sycl//sycl:cuda_arch=sm_80,sm_90 //... @rules_sycl//sycl:selftest
      - name: Build for AMD
        working-directory: tests/smoke
        run: bazelisk build --@rules_sycl//sycl:hip_arch=gfx90a @rules_sycl//sycl:selftest
