// Command bazel is the program behind tools/bazel.
package main

import (
	"github.com/rulessycl/rules_sycl/tools/internal/host"
	"github.com/rulessycl/rules_sycl/tools/internal/launcher"
)

func main() {
	host.Main(launcher.Exec)
}
