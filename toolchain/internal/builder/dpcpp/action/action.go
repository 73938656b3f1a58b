// Package action holds what all of the builder's verbs for DPC++ have in common.
//
// A verb is one kind of Bazel action. Its command line is "builder VERB FLAG... -- COMPILER_FLAG...".
// Each verb declares its own flags on top of the few here, and "builder VERB -help" prints them all.
package action

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// An Action is one run of a verb.
type Action struct {
	plan.Compiler
	Label  string // of the Bazel target that is being built
	Output string

	Verdicts
	verdicts string
}

// Verdicts are what the verb check-flags has found out about this build's compiler flags.
type Verdicts struct {
	Dropped     []string // flags that are left out, because the compiler does not know them
	Refusals    []string // why nothing can be compiled or linked
	NeedsBodies string   // why host passes must compile the bodies of kernels, if they must
}

// Unusable says why this build's flags cannot be given to the compiler. Verbs that compile or link must ask.
func (a *Action) Unusable() error {
	if a.Refusals == nil {
		return nil
	}
	return errors.New("cannot compile " + a.Label + ": " + strings.Join(a.Refusals, "\n"))
}

// Flags are the flags of one verb.
type Flags struct{ *flag.FlagSet }

// Text declares a flag with one value.
func (f Flags) Text(value *string, name, usage string) {
	f.StringVar(value, name, "", usage)
}

// List declares a flag that is given once for each value.
func (f Flags) List(values *[]string, name, usage string) {
	f.Func(name, usage+" (repeatable)", func(value string) error {
		*values = append(*values, value)
		return nil
	})
}

// Declare returns a verb's flags, with those that every verb takes. output says what the verb writes.
func (a *Action) Declare(verb, output string) Flags {
	f := Flags{flag.NewFlagSet(verb, flag.ContinueOnError)}
	f.Text(&a.Path, "compiler", "the compiler's driver")
	f.Text(&a.Root, "root", "the directory that holds the compiler's bin, include and lib")
	f.Text(&a.Label, "label", "the Bazel target that is being built")
	f.Text(&a.Output, "output", output)
	f.Text(&a.verdicts, "verdicts", "what the verb check-flags wrote about this build's compiler flags")
	return f
}

// Do parses a command line and calls run, with an empty directory for temporary files.
func (a *Action) Do(f Flags, args []string, run func() error) error {
	if err := f.Parse(args); err != nil {
		return err
	}
	if a.Output == "" {
		return errors.New("-output is missing")
	}
	if err := Load(a.verdicts, &a.Verdicts); err != nil {
		return err
	}
	a.Flags = slices.DeleteFunc(f.Args(), func(flag string) bool { return slices.Contains(a.Dropped, flag) })
	// The path is relative and stable, because compilers record file names in their
	// output. It has no %, which LLVM would replace by a random digit.
	a.TempDir = strings.ReplaceAll(a.Output, "%", "_percent_") + ".scratch"
	if err := errors.Join(os.RemoveAll(a.TempDir), os.MkdirAll(a.TempDir, 0o777)); err != nil {
		return err
	}
	defer os.RemoveAll(a.TempDir)
	return run()
}

// Hash returns a number that identifies a text on every machine.
func Hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// ImageAnchor names the symbol that ties a library's host objects to its device images.
//
// Nothing refers to the object that registers the images, so a linker would leave it in its
// archive. Each host object therefore names this symbol, and the image object defines it. The images
// are then linked exactly when code that can launch them is, and alwayslink keeps its usual meaning.
func ImageAnchor(label string) string {
	return fmt.Sprintf("rules_sycl_images_%016x", Hash(label))
}

// WriteFile writes text to a file.
func WriteFile(path, text string) error {
	return os.WriteFile(path, []byte(text), 0o666)
}

// Save writes a value for another action to Load.
func Save(path string, value any) error {
	text, err := json.Marshal(value)
	return errors.Join(err, os.WriteFile(path, text, 0o666))
}

// Load reads what Save wrote. With no path, it leaves the value as it is.
func Load(path string, value any) error {
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
