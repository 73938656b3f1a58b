package kernels

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/object"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// The compiler names a kernel after the mangled name of its type, and the
// runtime finds kernels by name. With the stock compiler, two files that launch a
// lambda from static functions of one name therefore get one kernel between them.
// The functions here give such a file-local kernel a name of its file's own.
//
// Bitcode stores names by offset and length, so the new name is as long as the
// old one: a tag of the file takes the place of this prefix.
const typeNamePrefix = "_ZTS"

// Tag turns a file's identity into four letters and digits, the first of them a letter.
func Tag(fileID uint64) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	const letters = 52
	tag := []byte{alphabet[fileID%letters]}
	for fileID /= letters; len(tag) < len(typeNamePrefix); fileID /= uint64(len(alphabet)) {
		tag = append(tag, alphabet[fileID%uint64(len(alphabet))])
	}
	return string(tag)
}

// IsTagged reports whether Rename has given the kernel its name.
func (k Kernel) IsTagged() bool {
	return len(k.Name) > len(typeNamePrefix) && k.Name[0] != '_'
}

// Untagged returns the name that the compiler gave the kernel.
func (k Kernel) Untagged() string {
	if k.IsTagged() {
		return typeNamePrefix + k.Name[len(typeNamePrefix):]
	}
	return k.Name
}

// typeName reads the type that names the kernel. A kernel that is a free function has none.
func (k Kernel) typeName() typeName {
	if mangled, isType := strings.CutPrefix(k.Untagged(), typeNamePrefix); isType {
		return readType(mangled)
	}
	return typeName{}
}

// IsNamedAfterFunction reports whether the kernel's name holds that of a function around it.
func (k Kernel) IsNamedAfterFunction() bool {
	return k.typeName().inFunction
}

// FunctionTypes returns the types in the kernel's name that a function declares, as in single_task<class K>.
func (k Kernel) FunctionTypes() []string {
	var names []string
	for _, class := range k.typeName().classes {
		names = append(names, strings.TrimLeft(class, digits))
	}
	return names
}

// FileLocal returns the kernels whose names another file could give to a different kernel.
// If a name does not tell, it calls unoptimized for the source's bitcode before any inlining.
func FileLocal(all []Kernel, unoptimized func() ([]byte, error)) ([]Kernel, error) {
	var external map[string]bool
	var local []Kernel
	for _, kernel := range all {
		scope := kernel.typeName().scope
		if scope == Undecided && external == nil {
			code, err := unoptimized()
			if err != nil {
				return nil, err
			}
			external = withExternalBodies(code)
		}
		if scope == Local || scope == Undecided && !external[kernel.Name] {
			local = append(local, kernel)
		}
	}
	return local, nil
}

// withExternalBodies finds the kernels that call an operator() which all files share. In bitcode
// that it cannot read it finds none, since a kernel that is renamed without need still runs its own code.
func withExternalBodies(code []byte) map[string]bool {
	symbols, _ := bitcode.ReadWithCalls(code)
	found := map[string]bool{}
	for _, s := range symbols {
		for _, i := range s.Callees {
			if callee := symbols[i]; strings.Contains(callee.Name, "clE") || strings.Contains(callee.Name, "clI") {
				if found[s.Name] = callee.Linkage != bitcode.Internal; !found[s.Name] {
					break
				}
			}
		}
	}
	return found
}

// Rename tags some kernels in the bitcode and the integration header of a device pass.
func Rename(code []byte, header string, local []Kernel, tag string) ([]byte, string) {
	var pairs []string
	for _, kernel := range local {
		tagged := tag + kernel.Name[len(typeNamePrefix):]
		code = bytes.ReplaceAll(code, []byte(kernel.Name), []byte(tagged))
		pairs = append(pairs, `"`+kernel.Name+`"`, `"`+tagged+`"`, signatureMark+kernel.Name+"\n", signatureMark+tagged+"\n")
	}
	parts := strings.Split(strings.NewReplacer(pairs...).Replace(header), infoMark)
	for i, info := range parts {
		if i > 0 && (Kernel{Name: words.Between(info, nameMark, `"`)}).IsTagged() {
			// These members are inline functions of a class that is the same in both files.
			parts[i] = strings.ReplaceAll(info, "__SYCL_DLL_LOCAL", "__attribute__((internal_linkage))")
		}
	}
	return code, strings.Join(parts, infoMark)
}

// SeparateTemplates keeps the linker from merging what SYCL's templates know about different kernels.
//
// The integration header declares the K of single_task<class K> outside its function, so on
// the host all types named K are one, and so is a template such as getKernelName<K>. Clang also merges
// templates on the values of an enum in an anonymous namespace. So in a host object, the tag
// replaces "sycl" in the names of SYCL's functions on such types. The user's own symbols stay as they are.
func SeparateTemplates(file []byte, launched []Kernel, tag string) error {
	var marks []string
	for _, kernel := range launched {
		if marks = append(marks, kernel.typeName().classes...); strings.Contains(kernel.Name, anonymousNamespace) {
			marks = append(marks, anonymousNamespace)
		}
	}
	if marks = slices.Compact(slices.Sorted(slices.Values(marks))); len(marks) == 0 {
		return nil
	}
	symbols, err := object.Defined(file)
	for _, s := range symbols {
		before, after, found := strings.Cut(string(s.Name), "4sycl")
		// A function, a variable in one, or the guard of that.
		ofSYCL := found && slices.Contains([]string{"_ZN", "_ZZN", "_ZGVZN"}, strings.TrimSuffix(before, "K")) && !(s.Variable && before == "_ZN")
		_, arguments, _ := strings.Cut(after, "I")
		if ofSYCL && !s.Strong && slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(arguments, mark) }) {
			copy(s.Name[len(before)+1:], tag)
		}
	}
	return err
}
