package claims

import "github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"

// These are the texts of claims: the ways in which the parts of a program can disagree about its device code.

const (
	// WholeProgramRemedy ends most of them.
	WholeProgramRemedy = "add the feature whole_program to the sycl_binary or sycl_test"
	// ScopedPrefix starts the result of Scoped.
	ScopedPrefix = "the device_image_scope global "
	// HostCopy, before the name of a source, is no conflict. By it a host pass tells
	// the verb wrap that the source copies to or from a scoped global.
	HostCopy = "copies a scoped global: "
)

// Weak is the claim whose value is the definition that a weak symbol has.
func Weak(symbol string) string {
	return "a kernel uses the weak " + kernels.Readable(symbol) + ", which another target defines too; " + WholeProgramRemedy
}

// Scoped is the claim whose value is the library whose kernels use a global with device_image_scope.
func Scoped(identity string) string {
	return ScopedPrefix + kernels.Readable(identity) + "; the kernels of two targets use it, and would each have their own; " + WholeProgramRemedy
}

// Virtual is the claim whose value is the library whose kernels use a set of virtual functions.
func Virtual(set string) string {
	return "the kernels of two targets use virtual functions of the set " + kernels.Readable(set) + "; " + WholeProgramRemedy
}

// Kernel is the claim whose value identifies the code of the kernel with some name.
func Kernel(symbol string) string {
	return "two different kernels are named " + kernels.Readable(symbol) + "; rename one of them or, if it is local to a file, that file"
}
