package link

import (
	"os"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// linkWhole links files of bitcode, none of them empty, into a temporary file with a name.
func linkWhole(c *plan.Compiler, name string, inputs []string, flags ...string) (string, error) {
	if len(inputs) == 1 {
		return inputs[0], nil
	}
	return c.Temp(name), c.Run(plan.Job{c.Tool("llvm-link"), "--suppress-warnings", "-o", c.Temp(name)}.With(flags...).With(inputs...))
}

// linkNeeded is linkWhole, but takes from the libraries only what the first file refers to.
func linkNeeded(c *plan.Compiler, name, first string, libraries ...string) (string, error) {
	return linkWhole(c, name, append([]string{first}, libraries...), "--only-needed")
}

// nonEmpty drops the empty files that stand for sources without device code.
func nonEmpty(paths []string) ([]string, error) {
	var kept []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if info.Size() > 0 {
			kept = append(kept, path)
		}
	}
	return kept, nil
}
