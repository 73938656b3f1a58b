// Package cmdline reads the command lines of compilers: it divides them into words and
// flags, finds the devices that they name, and sees through the files that a build system
// puts in place of the user's. The imports of CMake and of compile_commands.json use it,
// and so does package workspace for copts.
package cmdline

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Flag is an option of the compiler with its operand, if it takes one.
type Flag struct{ Name, Operand string }

var (
	// joinedOperand matches a flag whose operand may stand in the same word.
	joinedOperand = regexp.MustCompile(`(?s)^(-i(?:system|quote|dirafter|macros|nclude)|--include(?:-directory)?=|-[DUILlo])(.+)$`)
	takesOperand  = regexp.MustCompile(`^(-[DUILlxuzTo]|-M[FTQJ]|-i(system|quote|dirafter|macros|nclude|nclude-pch|sysroot)|-Xs|-X(sycl|spirv|device|arch|openmp|offload|cuda).*|` +
		`-X(clang|linker|assembler|preprocessor)|-mllvm|-target|-arch|-fp-model|--param|--sysroot|--gcc-toolchain)$`)
	shortNames = map[string]string{"--include=": "-include", "--include-directory=": "-I"}
	openMP     = regexp.MustCompile(`^-(fopenmp(=.*)?|fiopenmp|qopenmp)$`)
)

// Parse joins each flag to its operand. A word that is no flag is returned as a name.
func Parse(words []string) (flags []Flag) {
	for i := 0; i < len(words); i++ {
		if i+3 < len(words) && slices.Equal(words[i:i+3], []string{"-Xclang", "-include", "-Xclang"}) {
			flags = append(flags, Flag{"-include", words[i+3]})
			i += 3
		} else if takesOperand.MatchString(words[i]) && i+1 < len(words) {
			flags = append(flags, Flag{words[i], words[i+1]})
			i++
		} else if match := joinedOperand.FindStringSubmatch(words[i]); match != nil {
			flags = append(flags, Flag{cmp.Or(shortNames[match[1]], match[1]), match[2]})
		} else {
			flags = append(flags, Flag{Name: words[i]})
		}
	}
	return flags
}

// Words returns the flag as a compiler takes it.
func (f Flag) Words() []string {
	switch {
	case !takesOperand.MatchString(f.Name):
		return []string{f.Name}
	case len(f.Name) == 2 && strings.Contains("DUILl", f.Name[1:]) && f.Operand != "":
		return []string{f.Name + f.Operand}
	}
	return []string{f.Name, f.Operand}
}

func (f Flag) String() string { return strings.Join(f.Words(), " ") }

// LacksOperand reports whether the flag takes an operand and has none.
func (f Flag) LacksOperand() bool { return f.Operand == "" && takesOperand.MatchString(f.Name) }

// IsOpenMP reports whether the flag turns OpenMP on.
func (f Flag) IsOpenMP() bool { return openMP.MatchString(f.Name) }

// IsSYCL reports whether a compiler compiles SYCL when it is given some arguments.
func IsSYCL(compiler string, args []string) bool {
	sycl := syclDriver.MatchString(filepath.Base(compiler))
	for _, word := range args {
		sycl = word == "-fsycl" || sycl && word != "-fno-sycl"
	}
	return sycl
}

var syclDriver = regexp.MustCompile(`^(dpcpp|acpp|syclcc)`)

// Absolute returns a path that may be relative to dir in its clean, absolute form.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
