package link

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/prebuilt"
)

// Import is the verb import. It takes one target's unlinked device code out of prebuilt files, and writes what a device pass would.
func Import(args []string) error {
	a := &action.Action{}
	var files []string
	var target, bundle string
	f := a.Declare("import", "the bitcode")
	f.List(&files, "input", "an object or a library that the stock compiler built")
	f.Text(&target, "target", "the name of the device target")
	f.Text(&bundle, "bundle", "what the stock compiler calls it inside an object")
	return a.Do(f, args, func() error {
		var contents prebuilt.Contents
		for _, path := range files {
			if err := contents.AddFile(path); err != nil {
				return err
			}
		}
		parts, err := contents.For(bundle)
		if err != nil {
			return fmt.Errorf("%s is needed for %s, but %w.\n"+
				"Rebuild it for that target, or name the targets that it has in the attributes of the sycl_import, such as cuda_arch and jit",
				a.Label, target, err)
		}
		if len(parts) == 0 {
			return action.WriteFile(a.Output, "")
		}
		var paths []string
		for i, part := range parts {
			paths = append(paths, a.Temp(fmt.Sprint(i, ".bc")))
			if err := os.WriteFile(paths[i], part, 0o666); err != nil {
				return err
			}
		}
		linked, err := linkWhole(&a.Compiler, "all.bc", paths)
		if err != nil {
			return err
		}
		return os.Rename(linked, a.Output)
	})
}

// CheckPrebuilt is the verb check-prebuilt. It fails if prebuilt files, other than the imported ones, hold device
// code that nothing links. If any file is the stock compiler's, it writes flags that link Intel's libraries.
func CheckPrebuilt(args []string) error {
	a := &action.Action{}
	var imported, others, intel []string
	f := a.Declare("check-prebuilt", "a response file for the linker")
	f.List(&imported, "imported", "a prebuilt file whose device code is linked")
	f.List(&others, "input", "any other prebuilt file")
	f.List(&intel, "intel-library", "a library that the stock compiler's host code calls")
	return a.Do(f, args, func() error { return checkPrebuilt(a, imported, others, intel) })
}

func checkPrebuilt(a *action.Action, importedFiles, otherFiles, intel []string) error {
	var imported, others prebuilt.Contents
	var unlinked []string
	for _, path := range importedFiles {
		if err := imported.AddFile(path); err != nil {
			return err
		}
	}
	for _, path := range otherFiles {
		before := len(others.Unlinked)
		// The linker has the last word on a file that is damaged or of another kind.
		if err := others.AddFile(path); errors.Is(err, prebuilt.ErrUnreadable) {
			return err
		}
		if len(others.Unlinked) > before {
			unlinked = append(unlinked, path)
		}
	}
	// Whoever added an object with images has run -fsycl-link themselves.
	if len(unlinked) > 0 && !others.HasImageObject {
		return fmt.Errorf("%s links %s, whose device code is not linked, so its kernels would be missing when the program runs.\n"+
			"Declare it with sycl_import, from @rules_sycl//sycl:defs.bzl, and depend on that", a.Label, strings.Join(unlinked, ", "))
	}
	var flags []string
	if len(intel) > 0 && (imported.CallsIntel || others.CallsIntel) {
		// A shared library finds them only if the program names them. libm comes
		// first so that libimf does not replace its functions for the rest of the program.
		flags = slices.Concat([]string{"--push-state", "--no-as-needed", "-lm"}, intel, []string{"--pop-state"})
	}
	return action.WriteFile(a.Output, strings.Join(flags, "\n"))
}
