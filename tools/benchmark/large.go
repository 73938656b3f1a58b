package main

import (
	"fmt"
	"strings"
)

// The large-library case is one library as a numerical back end has it: every source includes one
// common header, and instantiates its kernels for several types and sizes. No source calls another's device code.
const (
	largeHeader = `#pragma once
#include <sycl/sycl.hpp>

// Each work-item sums a tile. The loop is unrolled, so a larger tile costs more to compile.
template <class T, int Tile, int Offset> void sum_tiles(sycl::queue &queue, const T *in, T *out, size_t tiles) {
  queue.parallel_for(sycl::nd_range<1>(tiles, 1), [=](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    T sum = Offset;
#pragma unroll
    for (int k = 0; k < Tile; ++k) sum += sycl::max(in[i * Tile + k], T(k %% 2)) * in[i * Tile + Tile - 1 - k];
    out[i] = sum;
  }).wait();
}

// Returns the sum of two tiles of ones.
template <class T, int Offset> int sums(sycl::queue &queue) {
  T *data = sycl::malloc_shared<T>(66, queue);
  std::fill_n(data, 64, T(1));
  sum_tiles<T, 16, Offset>(queue, data, data + 64, 1);
  sum_tiles<T, 64, Offset>(queue, data, data + 65, 1);
  const int result = data[64] + data[65];
  sycl::free(data, queue);
  return result;
}

#define OPERATIONS(X) %s
`
	largeSource = `#include "common.hpp"

int operation_%[1]d(sycl::queue &queue) { return sums<int, %[1]d>(queue) + sums<float, %[1]d>(queue); }
`
	largeMain = `#include "common.hpp"

#include <chrono>
#include <cstdio>

#define DECLARE(n) int operation_##n(sycl::queue &);
OPERATIONS(DECLARE)

int main() {
  const auto start = std::chrono::steady_clock::now();
  sycl::queue queue;
#define CHECK(n) if (operation_##n(queue) != 160 + 4 * n) return 1;
  OPERATIONS(CHECK)
  std::printf("%f s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
`
	largeCMake = `cmake_minimum_required(VERSION 3.20)
project(large CXX)
file(GLOB sources operation_*.cpp)
add_library(operations STATIC ${sources})
add_executable(app main.cpp)
target_link_libraries(app operations)
`
	largeBuild = `load("@rules_sycl//sycl:defs.bzl", "sycl_binary", "sycl_library")
sycl_library(name = "operations", srcs = glob(["operation_*.cpp"]), hdrs = ["common.hpp"])
sycl_binary(name = "app", srcs = ["main.cpp"], deps = [":operations"])
`
)

// largeLibrary returns the files of a project with one library of some sources, and a program that runs each kernel once.
func largeLibrary(sources int) map[string]string {
	files := map[string]string{
		"CMakeLists.txt": largeCMake, "BUILD.bazel": largeBuild, "main.cpp": largeMain,
		"benchmark.json": `{"edit": "operation_0.cpp", "programs": [{"cmake": "app", "bazel": "app"}], "kernel_seconds": "([0-9.]+) s"}`,
	}
	var operations []string
	for i := range sources {
		files[fmt.Sprintf("operation_%d.cpp", i)] = fmt.Sprintf(largeSource, i)
		operations = append(operations, fmt.Sprintf("X(%d)", i))
	}
	files["common.hpp"] = fmt.Sprintf(largeHeader, strings.Join(operations, " "))
	return files
}
