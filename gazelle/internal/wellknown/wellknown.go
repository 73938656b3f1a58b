// Package wellknown lists the headers that come from outside a project: those of
// the system, of SYCL, of the toolchain's libraries and of test frameworks. The
// stages ask it about an #include that may name no file of the workspace.
package wellknown

import (
	"path"
	"slices"
	"strings"
)

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// IsSYCLImplementation reports whether the SYCL compiler or the rules
// provide a header, even if the project has one of that name.
func IsSYCLImplementation(name string) bool {
	switch name {
	case "sycl/sycl.hpp", "CL/sycl.hpp", "SYCL/sycl.hpp", "rules_sycl/arch.hpp":
		return true
	}
	return hasAnyPrefix(name, "sycl/ext/", "sycl/khr/", "CL/sycl/")
}

// MayBeSYCLImplementation reports whether the SYCL compiler provides a header,
// unless the project has one of that name.
func MayBeSYCLImplementation(name string) bool {
	return name == "sycl.hpp" || name == "syclcompat.hpp" || hasAnyPrefix(name, "sycl/", "syclcompat/")
}

// MeansSYCL reports whether a header from outside the project brings in SYCL.
func MeansSYCL(name string) bool {
	return IsSYCLImplementation(name) || MayBeSYCLImplementation(name) ||
		hasAnyPrefix(name, "dpct/", "oneapi/mkl", "oneapi/math", "oneapi/dpl/", "dnnl_sycl.", "oneapi/dnnl/dnnl_sycl.")
}

// IsSystemHeader reports whether C, C++, POSIX or the compiler provides a header.
func IsSystemHeader(name string) bool {
	return systemHeaders[name] || strings.HasSuffix(name, "intrin.h") ||
		hasAnyPrefix(name, "sys/", "linux/", "asm/", "bits/", "arpa/", "netinet/", "arm_") && strings.HasSuffix(name, ".h") ||
		strings.HasPrefix(name, "experimental/") && !strings.Contains(name, ".")
}

var systemHeaders = func() map[string]bool {
	headers := map[string]bool{}
	for name := range strings.FieldsSeq(cxxHeaders) {
		headers[name] = true
	}
	for name := range strings.FieldsSeq(cHeaders) {
		headers[name+".h"], headers["c"+name] = true, true
	}
	for name := range strings.FieldsSeq(platformHeaders) {
		headers[name+".h"] = true
	}
	return headers
}()

const cxxHeaders = `
algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts
condition_variable contracts coroutine debugging deque exception execution expected filesystem
flat_map flat_set format forward_list fstream functional future generator hazard_pointer hive
initializer_list inplace_vector iomanip ios iosfwd iostream istream iterator latch limits linalg
list locale map mdspan memory memory_resource meta mutex new numbers numeric optional ostream print
queue random ranges ratio rcu regex scoped_allocator semaphore set shared_mutex simd source_location
span spanstream sstream stack stacktrace stdexcept stdfloat stop_token streambuf string string_view
strstream syncstream system_error text_encoding thread tuple type_traits typeindex typeinfo
unordered_map unordered_set utility valarray variant vector version`

const cHeaders = `
assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath
threads time uchar wchar wctype`

const platformHeaders = `
aio alloca byteswap cpuid cxxabi dirent dlfcn elf endian err execinfo fcntl features fnmatch ftw
getopt glob grp iconv ifaddrs langinfo libgen link malloc memory mm_malloc mqueue net/if netdb omp
poll pthread pwd regex sched search semaphore spawn strings syscall sysexits syslog termios ucontext
unistd unwind utime wordexp`

// A Framework is a test framework.
type Framework struct {
	// Module is its name in the Bazel Central Registry. Library and Main are its
	// targets in Package; Main defines the function main.
	Module, Package, Library, Main string
	// headers are its headers' names, or the start of them.
	headers []string
}

// Frameworks holds the test frameworks that Gazelle recognizes.
var Frameworks = []*Framework{
	{Module: "googletest", Library: "gtest", Main: "gtest_main", headers: []string{"gtest/", "gmock/"}},
	{Module: "catch2", Library: "catch2", Main: "catch2_main", headers: []string{"catch2/", "catch.hpp", "catch_amalgamated.hpp"}},
	{Module: "doctest", Package: "doctest", Library: "doctest", Main: "main", headers: []string{"doctest/", "doctest.h"}},
}

// FrameworkOf returns the framework that a header belongs to, or nil.
func FrameworkOf(name string) *Framework {
	last := path.Base(name)
	for _, f := range Frameworks {
		if hasAnyPrefix(name, f.headers...) || slices.Contains(f.headers, last) {
			return f
		}
	}
	return nil
}
