package remote

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestNoActionHoldsAPathOfThisMachine(t *testing.T) {
	b := secondBuild(t)
	// The checkouts, workspaces, output bases and installs are all under the cache.
	check := func(what string, content []byte) {
		for _, dir := range []string{bazeltest.Cache, bazeltest.Root + "/"} {
			if i := bytes.Index(content, []byte(dir)); i >= 0 {
				t.Errorf("%s holds %q", what, content[i:min(i+200, len(content))])
			}
		}
	}
	inputs := map[string]bazeltest.File{}
	for _, s := range b.log {
		check("the command line of "+s.String(), fmt.Append(nil, s.Args))
		check("the environment of "+s.String(), fmt.Append(nil, s.Env))
		for _, input := range s.Inputs {
			// The runfiles of a test share digests with the files that they stand for.
			if input.Digest.Size > 0 && (inputs[input.Digest.Hash].Path == "" || !strings.Contains(input.Path, ".runfiles/")) {
				inputs[input.Digest.Hash] = input
			}
		}
	}
	if len(inputs) == 0 {
		t.Fatal("the log lists no inputs")
	}
	for _, input := range inputs {
		content, err := os.ReadFile(b.ExecPath(input.Path))
		if err != nil {
			t.Error(err)
		}
		check(input.Path, content)
	}
}

// With -v this prints the figures for docs/remote-execution.md.
func TestEachActionCarriesOnlyItsOwnTools(t *testing.T) {
	log := firstBuild(t).log
	rows := map[string]bool{}
	for _, s := range log {
		var size int64
		for _, input := range s.Inputs {
			size += input.Digest.Size
		}
		rows[fmt.Sprintf("| %s | %s | %d | %.0f |", s.Mnemonic, deviceOf(s), len(s.Inputs), float64(size)/1e6)] = true
	}
	t.Logf("\n| Action | Device | Files | MB |\n%s", strings.Join(slices.Sorted(maps.Keys(rows)), "\n"))

	for _, tool := range []struct{ file, mnemonic, device string }{
		{"ptxas", "SyclDeviceLink", "sm_80"},
		{"ocloc", "SyclDeviceLink", "pvc"},
		{"lld", "SyclDeviceLink", "gfx90a"},
		{"libintelocl.so", "TestRunner", ""},
	} {
		carriers := log.Where(func(s bazeltest.Spawn) bool {
			return slices.ContainsFunc(s.Inputs, func(f bazeltest.File) bool { return strings.HasPrefix(path.Base(f.Path), tool.file) })
		})
		if len(carriers) == 0 {
			t.Errorf("no action carries %s", tool.file)
		}
		for _, s := range carriers {
			if s.Mnemonic != tool.mnemonic || deviceOf(s) != tool.device {
				t.Errorf("%s carries %s, which only %s needs", s, tool.file, cmp.Or(tool.device, tool.mnemonic))
			}
		}
	}
}

// deviceOf returns the device that an action works for, from the name of its output.
func deviceOf(s bazeltest.Spawn) string {
	for _, device := range []string{"spir64", "sm_80", "gfx90a", "pvc"} {
		if len(s.Outputs) > 0 && strings.Contains(s.Outputs[0].Path, device) {
			return device
		}
	}
	return ""
}
