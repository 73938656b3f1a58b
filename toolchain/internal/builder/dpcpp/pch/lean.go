package pch

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A device pass ends by walking all top-level declarations to build a call graph. That reads the whole
// precompiled header back, and is three quarters of a small pass. A lean header leaves most of the
// libraries' declarations out of that walk only; lookup, instantiation and code generation still find them.
//
// Code depends on the graph in two ways: the two outermost functions of a kernel are inlined, and callers of
// parallel_for_work_item are marked. Beyond that the graph serves to reject recursion, RTTI, and indirect or undefined calls,
// and with a lean header the walk misses those that lie behind a library's function. CheckLean looks for them in the
// pass's result, except for undefined calls, which the device link reports. What the optimizer has removed does no harm.

// keepsInWalk reports whether a token shows that its file may hold one of the two outermost functions of
// a kernel, or is the project's own. In a library other than SYCL's and the standard one, any functor or lambda may be a kernel.
func keepsInWalk(token string, in *file) bool {
	if in.origin == user {
		return token == "operator" || token == "[" || !plan.HasPrefix(in.path, "external/", "/")
	}
	return slices.Contains([]string{"RoundedRangeKernel", "KernelFunc", "parallel_for", "single_task", "parallel_for_work_group"}, token)
}

// Parts of the names of intrinsics that stand for builtins which the compiler rejects in device code.
var rejectedIntrinsics = []string{"lround", "lrint", "nearbyint", ".f80", ".f128"}

// makeLean edits a precompiled header so that the walk sees, of the files in the index, only those in keep.
func (x *Index) makeLean(header string, keep set) error {
	data, err := os.ReadFile(header)
	if err != nil {
		return err
	}
	declarations, err := topLevelDeclarations(data)
	if err != nil {
		x.NoLean = "the format of this compiler's precompiled headers is not recognised"
		return nil
	}
	for _, d := range declarations {
		if path := plan.Normalize(d.file); has(x.Read, path) && !keep[path] {
			x.Hidden[d.offset] = binary.LittleEndian.Uint64(data[d.offset:])
			clear(data[d.offset:][:declarationSize])
		}
	}
	return os.WriteFile(header, data, 0o666)
}

// WriteWhole writes a lean header to path as the compiler made it.
func (x *Index) WriteWhole(header, path string) error {
	data, err := os.ReadFile(header)
	if err != nil {
		return err
	}
	for offset, entry := range x.Hidden {
		binary.LittleEndian.PutUint64(data[offset:], entry)
	}
	return os.WriteFile(path, data, 0o666)
}

// CheckLean says why a pass with a lean header must be repeated with the whole one, given the
// bitcode that it wrote and the files that it read. The verdict on the code is then the compiler's.
func CheckLean(c *plan.Compiler, code []byte, read []string) *Refusal {
	for _, path := range read {
		if path = plan.Normalize(path); strings.HasPrefix(path, c.Root+"/include/sycl/") || strings.HasSuffix(path, ".pch") || strings.Contains(path, "/c++/") {
			continue
		}
		if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("parallel_for_work_item")) {
			return refuse("", "%s has parallel_for_work_item, whose code depends on the whole call graph", path)
		}
	}
	symbols, err := bitcode.ReadWithCalls(code)
	if err != nil {
		return refuse("", "the bitcode is not recognised: %v", err)
	}
	return checkSymbols(symbols)
}

func checkSymbols(symbols []bitcode.Symbol) *Refusal {
	for _, s := range symbols {
		switch isPart := func(part string) bool { return strings.Contains(s.Name, part) }; {
		case s.CallsIndirectly:
			return refuse("", "%s makes an indirect call", s.Name)
		case strings.HasPrefix(s.Name, "_ZTI"), strings.HasPrefix(s.Name, "llvm.") && slices.ContainsFunc(rejectedIntrinsics, isPart):
			return refuse("", "device code uses %s", s.Name)
		}
	}
	if name := bitcode.Recursive(symbols); name != "" {
		return refuse("", "%s is recursive", name)
	}
	return nil
}
