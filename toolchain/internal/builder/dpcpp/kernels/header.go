// Package kernels reads and edits what a device pass says about its kernels:
// the integration header, and the kernels' names in bitcode.
package kernels

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// A Kernel is one entry of an integration header.
type Kernel struct {
	Name      string
	Arguments string // kind, size and offset of each
	// Where its lambda or class is, if the header says. File has no directory.
	File, Line, Column string
}

const (
	namesMark     = "kernel_names[] = {"
	signatureMark = "//--- "
	infoMark      = "template <> struct KernelInfo"
	nameMark      = `getName() { return "`
)

// ErrUnknownHeader is the error for a header that this package could misread.
var ErrUnknownHeader = errors.New("the compiler wrote an integration header in a form that rules_sycl does not know; please report that, with the version of the compiler")

// ReadHeader returns the text of an integration header, and its kernels.
func ReadHeader(path string) (string, []Kernel, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	listed, err := Parse(string(text))
	return string(text), listed, err
}

// Macros returns the macros that an integration header defines before the source, such as the one that turns range rounding off.
func Macros(header string) []string {
	var names []string
	for _, definition := range strings.Split(header, "\n#define ")[1:] {
		names = append(names, definition[:strings.IndexAny(definition+" ", " (\n")])
	}
	return names
}

// Declarations returns, on one line, the part of an integration header that declares the types in kernels' names.
func Declarations(header string) string {
	return strings.Join(strings.Fields(words.Between(header, "kernel function types:", "namespace sycl {\n")), " ")
}

// Parse lists the kernels of an integration header, of which there may be none.
func Parse(header string) ([]Kernel, error) {
	var kernels []Kernel
	index := map[string]int{}
	signatures, _, _ := strings.Cut(header, infoMark)
	for _, block := range strings.Split(signatures, signatureMark)[1:] {
		block, _, _ = strings.Cut(block, "\n\n")
		name, arguments, _ := strings.Cut(block, "\n")
		index[name] = len(kernels)
		kernels = append(kernels, Kernel{Name: name, Arguments: arguments})
	}
	described := map[string]bool{}
	for _, info := range strings.Split(header, infoMark)[1:] {
		name := words.Between(info, nameMark, `"`)
		i, ok := index[name]
		if !ok {
			return nil, ErrUnknownHeader
		}
		described[name] = true
		kernels[i].File = words.Between(words.Between(info, "getFileName()", "#else"), `return "`, `"`)
		kernels[i].Line = words.Between(words.Between(info, "getLineNumber()", "#else"), "return ", ";")
		kernels[i].Column = words.Between(words.Between(info, "getColumnNumber()", "#else"), "return ", ";")
	}
	for i, name := range strings.Split(words.Between(header, namesMark, "}"), `"`) {
		// A kernel that is a free function has a signature alone.
		if _, signed := index[name]; i%2 == 1 && name != "" && (!signed || strings.HasPrefix(name, typeNamePrefix) && !described[name]) {
			return nil, ErrUnknownHeader
		}
	}
	return kernels, nil
}

// Compare checks that a target can run every kernel the way the host launches
// it. The host was compiled against the kernels in launched.
func Compare(launched, compiled []Kernel, source, target string) error {
	arguments := map[string]string{}
	for _, kernel := range compiled {
		arguments[kernel.Name] = kernel.Arguments
	}
	for _, kernel := range launched {
		got, ok := arguments[kernel.Name]
		if !ok {
			return fmt.Errorf("%s: the kernel at line %s (%s) was not compiled for %s, so launching it there would fail.\n"+
				"Launch the same kernels in every pass: put #if inside a kernel's body, not around it",
				source, kernel.Line, kernel.Name, target)
		}
		if got != kernel.Arguments {
			return fmt.Errorf("%s: the kernel at line %s (%s) captures other variables for %s than for the host, so it would read wrong arguments.\n"+
				"Name the variables in the capture list, or use them outside #if",
				source, kernel.Line, kernel.Name, target)
		}
	}
	return nil
}
