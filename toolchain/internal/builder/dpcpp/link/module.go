package link

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// imageDependenciesFlag has the runtime link images to each other, so that an
// image may export functions and lack others.
const imageDependenciesFlag = "-fsycl-allow-device-image-dependencies"

// A module is a library's device code for one target, with what it calls in rdc dependencies.
type module struct {
	path    string // "" if no device would ever run any of it
	symbols []bitcode.Symbol
	unused  []string // the identities of scoped globals that no kernel uses
}

// linkModule links some inputs whole, and takes from the callable bitcode only what they refer to.
// It adds what the result assumes about the rest of the program to made.
func (l *Linker) linkModule(inputs []string, symbols map[string][]bitcode.Symbol, made claims.Set) (_ *module, err error) {
	isEmpty := func(path string) bool { return symbols[path] == nil } // for a source without device code
	own, callable := slices.DeleteFunc(slices.Clone(inputs), isEmpty), slices.DeleteFunc(slices.Clone(l.callable), isEmpty)
	var roots []string
	for _, path := range own {
		for _, s := range symbols[path] {
			if l.isEntryPoint(s) {
				roots = append(roots, s.Name)
			}
		}
	}
	m := &module{}
	if len(roots) == 0 {
		return m, nil
	}
	if m.path, err = linkWhole(&l.Compiler, "own.bc", own); err != nil {
		return nil, err
	}
	if len(callable) > 0 {
		// Linked into one module first, as they may call each other in any order.
		library, err := linkWhole(&l.Compiler, "callable.bc", callable)
		if err != nil {
			return nil, err
		}
		if m.path, err = linkWhole(&l.Compiler, "module.bc", []string{m.path, library}, "--only-needed"); err != nil {
			return nil, err
		}
	}
	if m.symbols, err = bitcode.ReadFile(m.path); err != nil || !slices.ContainsFunc(m.symbols, dependsOnProgram) {
		return m, err
	}
	used, err := l.reachable(m.path, roots)
	if err != nil {
		return nil, err
	}
	return m, l.examine(m, used, made)
}

// linkWhole links files of bitcode, none of them empty, into a temporary file with a name.
func linkWhole(c *plan.Compiler, name string, inputs []string, flags ...string) (string, error) {
	if len(inputs) == 1 {
		return inputs[0], nil
	}
	return c.Temp(name), c.Run(plan.Job{c.Tool("llvm-link"), "--suppress-warnings", "-o", c.Temp(name)}.With(flags...).With(inputs...))
}

// isEntryPoint reports whether the runtime may start a function, or link another image to it.
func (l *Linker) isEntryPoint(s bitcode.Symbol) bool {
	return s.Kernel || s.Defined && s.Attributes[sourceAttribute] != "" && l.hasImageDependencies()
}

func (l *Linker) hasImageDependencies() bool {
	return slices.Contains(l.Flags, imageDependenciesFlag)
}

// The attributes by which the compiler describes symbols to its own linker.
const (
	sourceAttribute        = "sycl-module-id"
	identityAttribute      = "sycl-unique-id"
	scopeAttribute         = "sycl-device-image-scope"
	virtualAttribute       = "indirectly-callable"
	virtualCallerAttribute = "calls-indirectly"
	pointedToAttribute     = "referenced-indirectly"
)

// isReserved reports whether a symbol is the toolchain's: a built-in, a sanitizer's state, or a type's tables.
func isReserved(s bitcode.Symbol) bool {
	return strings.HasPrefix(s.Name, "__") || strings.HasPrefix(s.Name, "llvm.") || s.Variable && strings.HasPrefix(s.Name, "_ZT")
}

// isBuiltin also knows the toolchain's functions whose names are mangled.
func isBuiltin(s bitcode.Symbol) bool {
	return isReserved(s) || strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(s.Name, "_Z"), "0123456789"), "__")
}

func isScoped(s bitcode.Symbol) bool {
	value, ok := s.Attributes[scopeAttribute]
	return ok && s.Defined && value != "false"
}

func virtualSets(s bitcode.Symbol) []string {
	return strings.FieldsFunc(s.Attributes[virtualAttribute]+","+s.Attributes[virtualCallerAttribute], func(r rune) bool { return r == ',' })
}

// dependsOnProgram reports whether a symbol could mean something else in one link of the whole program.
func dependsOnProgram(s bitcode.Symbol) bool {
	return !isReserved(s) && (s.Variable && !s.Defined || s.Defined && s.Linkage == bitcode.Weak || isScoped(s) || len(virtualSets(s)) > 0)
}

// reachable asks the linker which symbols of a module the roots need.
func (l *Linker) reachable(path string, roots []string) (map[string]bool, error) {
	var stub strings.Builder
	for i, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		escaped := strings.ReplaceAll(fmt.Sprintf(" % x", root), " ", `\`)
		fmt.Fprintf(&stub, "declare void @\"%[1]s\"()\n@rules_sycl.%[2]d = global ptr @\"%[1]s\"\n", escaped, i)
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// This list holds every static global and is always linked. Under another
	// name the first link makes it internal, and the second then drops it.
	code = bytes.ReplaceAll(code, []byte("llvm.compiler.used"), []byte("rules_sycl.ignored"))
	stubPath, input, output := l.Temp("roots.ll"), l.Temp("all.bc"), l.Temp("reachable.bc")
	link := plan.Job{l.Tool("llvm-link"), "--suppress-warnings", "-o", output}
	if err := errors.Join(action.WriteFile(stubPath, stub.String()), os.WriteFile(input, code, 0o666),
		l.Run(link.With("--only-needed", "--internalize", stubPath, input)), l.Run(link.With(output))); err != nil {
		return nil, err
	}
	symbols, err := bitcode.ReadFile(output)
	used := map[string]bool{}
	for _, s := range symbols {
		used[s.Name] = true
	}
	return used, err
}

func (l *Linker) examine(m *module, used map[string]bool, made claims.Set) error {
	var undefined []string
	for _, s := range m.symbols {
		switch {
		case !dependsOnProgram(s):
		case !used[s.Name]:
			if isScoped(s) {
				m.unused = append(m.unused, s.Attributes[identityAttribute])
			}
		case s.Variable && !s.Defined:
			undefined = append(undefined, s.Name)
		case isScoped(s):
			made[claims.Scoped(s.Attributes[identityAttribute])] = l.Label
		case s.Linkage == bitcode.Weak:
			// Nothing tells whether two weak definitions are the same, unless they are one.
			made[claims.Weak(s.Name)] = "weak in " + cmp.Or(s.Attributes[sourceAttribute], l.Label)
		default:
			for _, set := range virtualSets(s) {
				made[claims.Virtual(set)] = l.Label
			}
		}
	}
	return l.refuseUndefined(undefined)
}

// undefinedIn lists the functions that the module lacks, and that its images still call once the device libraries are linked.
// The compiler at most warns of them, and the program would fail when it launches a kernel.
func (m *module) undefinedIn(images []merge.Module) (names []string) {
	lacks := map[string]bool{}
	for _, s := range m.symbols {
		// CUDA's driver supplies the last three to a kernel.
		lacks[s.Name] = !s.Defined && !s.Variable && !isBuiltin(s) && !slices.Contains([]string{"vprintf", "malloc", "free"}, s.Name)
	}
	for _, image := range images {
		symbols, _ := bitcode.Read(image.Code)
		for _, s := range symbols {
			if !s.Defined && lacks[s.Name] {
				names, lacks[s.Name] = append(names, s.Name), false
			}
		}
	}
	return names
}

// refuseUndefined fails if there are symbols, unless the runtime may find them in another image.
func (l *Linker) refuseUndefined(symbols []string) error {
	var missing []string
	for _, name := range symbols {
		missing = append(missing, kernels.Readable(name))
	}
	if len(missing) == 0 || l.hasImageDependencies() {
		return nil
	}
	return fmt.Errorf("device code in %s uses %s, which it cannot reach.\n"+
		"If a sycl_library among its dependencies defines it with SYCL_EXTERNAL, give that library rdc = True, and build it for %s. "+
		"If it is only for the host, do not use it in a kernel. If it is in a target that this one does not depend on, %s",
		l.Label, strings.Join(missing, ", "), l.Target, claims.WholeProgramRemedy)
}
