package pch

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/callgraph"
)

// Intrinsics that stand for builtins which the compiler rejects in device code.
var rejectedIntrinsics = []string{"lround", "lrint", "nearbyint", ".f80", ".f128"}

// CheckCalls looks in unoptimized bitcode for anything that the compiler's call graph
// might reject or mark. The verdict is then the compiler's, with the whole header.
func (x *Index) CheckCalls(bitcode []byte, rest *Rest) *Refusal {
	module, err := callgraph.Read(bitcode)
	if err != nil {
		return refuse("", "the bitcode is not recognised: %v", err)
	}
	return x.checkModule(module, rest)
}

func (x *Index) checkModule(module *callgraph.Module, rest *Rest) *Refusal {
	for _, name := range module.Variables {
		if strings.HasPrefix(name, "_ZTI") {
			return refuse("", "device code refers to the type information %s", name)
		}
	}
	for _, f := range module.Functions {
		switch {
		case f.CallsIndirectly:
			return refuse("", "%s makes an indirect call", f.Name)
		case strings.Contains(f.Name, hierarchicalWord):
			return refuse("", "the code of %s depends on the whole call graph", hierarchicalWord)
		case !f.Defined && !x.provides(f.Name) && !has(rest.externals, f.Name):
			return refuse("", "device code calls %s, which the source does not define", f.Name)
		}
	}
	if f := module.Recursive(); f != nil {
		return refuse("", "%s is recursive", f.Name)
	}
	return nil
}

// addExternals notes the functions that a line of a library declares as SYCL_EXTERNAL.
func addExternals(externals table, text string) {
	_, declaration, _ := strings.Cut(text, "((sycl_device))")
	previous := ""
	for token := range tokens(declaration) {
		if token == "(" && isIdentifier(previous) && !slices.Contains([]string{"__attribute__", "decltype", "noexcept", "sizeof"}, previous) {
			externals[previous] = ""
			return
		}
		previous = token
	}
}

// provides reports whether device code may call a function that it does not define.
func (x *Index) provides(symbol string) bool {
	if strings.HasPrefix(symbol, "llvm.") {
		return !slices.ContainsFunc(rejectedIntrinsics, func(part string) bool { return strings.Contains(symbol, part) })
	}
	unmangled := strings.TrimLeft(strings.TrimPrefix(symbol, "_Z"), "0123456789")
	return has(x.externals, symbol) || strings.HasPrefix(unmangled, "__spirv_") || strings.HasPrefix(unmangled, "__sycl_")
}
