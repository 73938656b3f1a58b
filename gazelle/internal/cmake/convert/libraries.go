package convert

import (
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
)

// This file knows the libraries that have a label in another Bazel module.

const (
	libPrefix   = "@rules_sycl//sycl/lib:"
	syclRuntime = "@rules_sycl//sycl:runtime"
	openMP      = libPrefix + "openmp"
	oneMKL      = libPrefix + "onemkl"
	oneDPL      = libPrefix + "onedpl"
	intelMath   = libPrefix + "intel_math"
	googleTest  = "@googletest//:gtest"
	catch2      = "@catch2//:catch2"
)

// moduleVersions holds the version to suggest for each module.
var moduleVersions = map[string]string{"rules_cc": "0.2.14", "googletest": "1.17.0", "catch2": "3.8.1"}

// frameworkLabels holds the label for each library of a test framework, by its name after -l or as a target of CMake.
var frameworkLabels = map[string]string{
	"gtest": googleTest, "gmock": googleTest, "gtest_main": googleTest + "_main", "gmock_main": googleTest + "_main",
	"Catch2": catch2, "Catch2Main": catch2 + "_main", "Catch2WithMain": catch2 + "_main",
}

// labelOfLibrary returns the label for the library that -lNAME names, or "".
func labelOfLibrary(name string) string {
	switch library := wellknown.LinkedLibrary(name); {
	case library != "":
		return libPrefix + library
	case name == "sycl":
		return syclRuntime
	case strings.HasPrefix(name, "mkl_"):
		// Every domain brings oneMKL's core and its C interface, and this one brings the least else.
		return oneMKL + "_blas"
	}
	return frameworkLabels[strings.TrimSuffix(name, "d")] // Their debug builds end in "d".
}

// labelOfTarget returns the label for a target of GoogleTest or Catch2 that the project builds itself, or "".
func labelOfTarget(t *cmake.Target) string {
	if t.Project == "gtest" || t.Project == "gmock" || t.Project == "Catch2" {
		return frameworkLabels[t.Name]
	}
	return ""
}

// labelOfHeader returns the label for a header from outside the project, or "".
func labelOfHeader(name string) string {
	switch library := wellknown.ToolchainLibrary(name); {
	case isMKL(libPrefix + library):
		return oneMKL // The link commands say which of its parts are used.
	case library != "":
		return libPrefix + library
	case wellknown.IsSYCLImplementation(name) || wellknown.MayBeSYCLImplementation(name):
		return syclRuntime
	case strings.HasPrefix(name, "gtest/") || strings.HasPrefix(name, "gmock/"):
		return googleTest
	case strings.HasPrefix(name, "catch2/") && name != "catch2/catch.hpp": // That is Catch2 2, and the module is 3.
		return catch2
	}
	return ""
}
