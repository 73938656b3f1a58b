package wellknown

import (
	"strings"
	"testing"
)

func TestHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"vector":                    "system",
		"cmath":                     "system",
		"sys/types.h":               "system",
		"immintrin.h":               "system",
		"sys/mine.hpp":              "",
		"sycl/sycl.hpp":             "SYCL",
		"CL/sycl.hpp":               "SYCL",
		"CL/cl.h":                   "opencl",
		"omp.h":                     "system openmp",
		"mkl.h":                     "onemkl",
		"oneapi/mkl/blas.hpp":       "SYCL onemkl_blas",
		"oneapi/dnnl/dnnl.hpp":      "onednn",
		"oneapi/dnnl/dnnl_sycl.hpp": "SYCL onednn",
		"cuda_runtime.h":            "cudart",
		"cuda_utils.h":              "",
		"cublas_v2.h":               "cublas",
		"cublas_helper.h":           "",
		"rocsolver/rocsolver.h":     "rocsolver",
		"mathimf.h":                 "intel_math",
		"cuda.hpp":                  "",
		"gmock/gmock.h":             "googletest",
		"vendor/doctest.h":          "doctest",
	} {
		var got []string
		if IsSystemHeader(header) {
			got = append(got, "system")
		}
		if MeansSYCL(header) {
			got = append(got, "SYCL")
		}
		if library := ToolchainLibrary(header); library != "" {
			got = append(got, library)
		}
		if fw := FrameworkOf(header); fw != nil {
			got = append(got, fw.Module)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is %q, want %q", header, got, want)
		}
	}
}
