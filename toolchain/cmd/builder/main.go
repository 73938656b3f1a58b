// Builder does the work inside the actions of the SYCL rules: each runs it with one
// verb, which package toolchain/internal/builder carries out. It is no public
// interface: its verbs and flags change together with the rules.
package main

import (
	"fmt"
	"os"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder"
)

func main() {
	if err := builder.Run(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}
