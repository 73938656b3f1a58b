// Command buildbox installs the remote execution server and the sandbox that
// tests/remote uses, and prints the directory whose bin/ holds them.
package main

import (
	"fmt"

	"github.com/rulessycl/rules_sycl/tools/internal/debian"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

var bundle = debian.Bundle{
	Name:     "buildbox",
	Packages: []string{"buildbox", "bubblewrap"},
	Programs: map[string]string{
		"buildbox-casd":          "usr/bin/buildbox-casd",
		"buildbox-run-hosttools": "usr/bin/buildbox-run-hosttools",
		"bwrap":                  "usr/bin/bwrap",
	},
}

func main() {
	host.Main(func(h host.Host, _ []string) error {
		dir, err := bundle.Install(h.Cache)
		if err == nil {
			fmt.Println(dir)
		}
		return err
	})
}
