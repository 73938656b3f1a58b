package convert

import (
	"regexp"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
)

// This file knows the libraries that have a label in another Bazel module.

const (
	vendor      = "@rules_sycl//sycl/lib:"
	syclRuntime = "@rules_sycl//sycl:runtime"
	openMP      = vendor + "openmp"
	oneMKL      = vendor + "onemkl"
	oneDPL      = vendor + "onedpl"
	intelMath   = vendor + "intel_math"
	googleTest  = "@googletest//:gtest"
	catch2      = "@catch2//:catch2"
)

// moduleVersions holds the version to suggest for each module.
var moduleVersions = map[string]string{"rules_cc": "0.2.14", "googletest": "1.17.0", "catch2": "3.8.1"}

// libraryLabels holds the label for each library, by its name after -l or as a target of CMake.
var libraryLabels = map[string]string{
	"gtest": googleTest, "gmock": googleTest, "gtest_main": googleTest + "_main", "gmock_main": googleTest + "_main",
	"Catch2": catch2, "Catch2Main": catch2 + "_main", "Catch2WithMain": catch2 + "_main",
	"iomp5": openMP, "omp": openMP, "gomp": openMP,
	"svml": intelMath, "imf": intelMath, "intlc": intelMath,
	"sycl":      syclRuntime,
	"mkl_sycl":  oneMKL,
	"dnnl":      vendor + "onednn",
	"OpenCL":    vendor + "opencl",
	"ze_loader": vendor + "level_zero",
	"amdhip64":  vendor + "hip",
	"cublasLt":  vendor + "cublas",
}

var (
	mklDomain = regexp.MustCompile(`^mkl_sycl_(blas|data_fitting|dft|lapack|rng|sparse|stats|vm)$`)
	// gpuLibrary matches the libraries of NVIDIA and AMD whose labels have their names.
	gpuLibrary = regexp.MustCompile(`^(cuda|cudart|(?:cu|roc)(?:blas|fft|rand|solver|sparse))(?:_static)?$`)
)

// labelOfLibrary returns the label for the library that -lNAME names, or "".
func labelOfLibrary(name string) string {
	switch {
	case gpuLibrary.MatchString(name):
		return gpuLibrary.ReplaceAllString(name, vendor+"$1")
	case mklDomain.MatchString(name):
		return mklDomain.ReplaceAllString(name, oneMKL+"_$1")
	case libraryLabels[name] == "" && strings.HasPrefix(name, "mkl_"):
		// Every domain brings oneMKL's core and its C interface, and this one brings the least else.
		return oneMKL + "_blas"
	case strings.HasPrefix(name, "Catch2") || strings.HasPrefix(name, "gtest") || strings.HasPrefix(name, "gmock"):
		return libraryLabels[strings.TrimSuffix(name, "d")] // Their debug builds end in "d".
	}
	return libraryLabels[name]
}

// labelOfTarget returns the label for a target of GoogleTest or Catch2 that the project builds itself, or "".
func labelOfTarget(t *cmake.Target) string {
	if t.Project == "gtest" || t.Project == "gmock" || t.Project == "Catch2" {
		return libraryLabels[t.Name]
	}
	return ""
}

// headerLabels holds the label for a header, by the start of its name. $1 stands for the first group of the pattern.
var headerLabels = []struct {
	header *regexp.Regexp
	label  string
}{
	{regexp.MustCompile(`^(sycl/|CL/sycl|SYCL/sycl|syclcompat)`), syclRuntime},
	{regexp.MustCompile(`^(oneapi/mkl|mkl\.h$|mkl_)`), oneMKL},
	{regexp.MustCompile(`^oneapi/dpl/`), oneDPL},
	{regexp.MustCompile(`^(oneapi/dnnl/|dnnl\.h|dnnl_)`), vendor + "onednn"},
	{regexp.MustCompile(`^omp\.h$`), openMP},
	{regexp.MustCompile(`^CL/`), vendor + "opencl"},
	{regexp.MustCompile(`^level_zero/`), vendor + "level_zero"},
	{regexp.MustCompile(`^cuda\.h$`), vendor + "cuda"},
	{regexp.MustCompile(`^cuda_runtime(_api)?\.h$`), vendor + "cudart"},
	{regexp.MustCompile(`^((cu|roc)(blas|fft|rand|solver|sparse))(/.*|\w*)\.h`), vendor + "$1"},
	{regexp.MustCompile(`^mathimf\.h$`), intelMath},
	{regexp.MustCompile(`^hip/hip_runtime_api\.h$`), vendor + "hip"},
	{regexp.MustCompile(`^(gtest|gmock)/`), googleTest},
	{regexp.MustCompile(`^catch2/(catch_|\w+/)`), catch2},
}

func labelOfHeader(name string) string {
	for _, row := range headerLabels {
		if start := row.header.FindString(name); start != "" {
			return row.header.ReplaceAllString(start, row.label)
		}
	}
	return ""
}
