package image

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

const (
	// A kernel's symbol is that of the type-info name of its name type.
	typeInfoNamePrefix = "_ZTS"
	// Free-function kernels have this before the function's name.
	freeFunctionPrefix = "__sycl_kernel_"
)

func isKernelSymbol(symbol string) bool {
	return strings.HasPrefix(symbol, typeInfoNamePrefix) || strings.Contains(symbol, freeFunctionPrefix)
}

// isFunctionSymbol reports whether an image's entry point is a C++ function and not a kernel.
// The compiler lists SYCL_EXTERNAL functions among those of NVIDIA's and AMD's images.
func isFunctionSymbol(symbol string) bool {
	return strings.HasPrefix(symbol, "_Z") && !isKernelSymbol(symbol)
}

func (d *decoder) kernel(symbol string) Kernel {
	name, ok := d.demangled[symbol]
	if !ok {
		name = kernelName(symbol)
		d.demangled[symbol] = name
	}
	d.charge(itemCost + len(name)/8)
	return Kernel{Name: name, Symbol: symbol}
}

// kernelName returns the C++ name of a kernel, or symbol if it does not demangle.
func kernelName(symbol string) string {
	// Substitutions let a short symbol stand for an enormous name.
	const maxLengthLog2, maxSymbol = 14, 1 << 14
	if len(symbol) > maxSymbol {
		return symbol
	}
	// To tell apart same-named kernels that are local to two files, the builder
	// overwrites their prefix with letters and digits of the file's own.
	mangled := symbol
	if n := len(typeInfoNamePrefix); len(symbol) > n && symbol[0] != '_' {
		mangled = typeInfoNamePrefix + symbol[n:]
	}
	name, err := demangle.ToString(mangled, demangle.NoRust, demangle.MaxLength(maxLengthLog2))
	if err != nil || mangled != symbol && !strings.Contains(name, "::") {
		name = symbol
	}
	return strings.Replace(strings.TrimPrefix(name, "typeinfo name for "), freeFunctionPrefix, "", 1)
}
