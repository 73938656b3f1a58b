// Command test is the program behind tools/test.
package main

import (
	"github.com/rulessycl/rules_sycl/tools/internal/checks"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

func main() {
	host.Main(checks.Main)
}
