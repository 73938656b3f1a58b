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
	"sycl":      syclRuntime,
	"mkl_sycl":  oneMKL,
	"dnnl":      vendor + "onednn",
	"OpenCL":    vendor + "opencl",
	"ze_loader": vendor + "level_zero",
	"cuda":      vendor + "cuda",
	"amdhip64":  vendor + "hip",
}

var mklDomain = regexp.MustCompile(`^mkl_sycl_(blas|data_fitting|dft|lapack|rng|sparse|stats|vm)$`)

// labelOfLibrary returns the label for the library that -lNAME names, or "".
func labelOfLibrary(name string) string {
	switch domain := mklDomain.FindStringSubmatch(name); {
	case domain != nil:
		return oneMKL + "_" + domain[1]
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

// headerLabels holds the label for a header, by the start of its name.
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
	{regexp.MustCompile(`^hip/hip_runtime_api\.h$`), vendor + "hip"},
	{regexp.MustCompile(`^(gtest|gmock)/`), googleTest},
	{regexp.MustCompile(`^catch2/(catch_|\w+/)`), catch2},
}

func labelOfHeader(name string) string {
	for _, row := range headerLabels {
		if row.header.MatchString(name) {
			return row.label
		}
	}
	return ""
}
