// Package builder is the program that the SYCL rules run as actions. What one
// compiler needs lies in a package named for it.
//
// Every user compiles it on their first build, so it and the packages below it
// import only a small part of the standard library.
package builder

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/deploy"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// Run executes a command line, program name included.
func Run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: builder VERB [FLAG...] [-- COMPILER_FLAG...]")
	}
	verbs := map[string]func(args []string) error{"deploy": deploy.Run}
	maps.Copy(verbs, dpcpp.Verbs)
	verb := verbs[args[1]]
	if verb == nil {
		return fmt.Errorf("unknown verb %q", args[1])
	}
	args, err := readParameterFile(args[2:])
	if err != nil {
		return err
	}
	return verb(args)
}

func readParameterFile(args []string) ([]string, error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return args, nil
	}
	text, err := os.ReadFile(args[0][1:])
	if err != nil {
		return nil, err
	}
	return words.Split(string(text))
}
