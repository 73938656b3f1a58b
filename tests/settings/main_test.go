// Package settings_test holds Bazel's real actions against `syclconfig flags`,
// and the catalogue and its header against the real compiler. It builds nothing.
package settings_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

// The versions that the default test module's toolchain has.
var versions = []string{"--cuda_version=12.9", "--compiler_version=2025.3.2"}

var buildSyclconfig = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "build", "-o", bazeltest.Scratch("syclconfig"), "./toolchain/cmd/syclconfig")
	cmd.Dir = bazeltest.Root
	return cmd.CombinedOutput()
})

// syclconfig runs the command and returns its output, or its error output, and its exit code.
func syclconfig(t *testing.T, args ...string) (string, int) {
	t.Helper()
	if out, err := buildSyclconfig(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.Command(bazeltest.Scratch("syclconfig"), args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// A step is one kind of action in the output of `syclconfig flags`.
type step struct {
	Action, Target string
	Flags          []string
}

func steps(t *testing.T, args ...string) []step {
	t.Helper()
	out, _ := syclconfig(t, slices.Concat([]string{"flags", "--json"}, versions, args)...)
	return decode[struct{ Steps []step }](t, out).Steps
}

// A sample is some settings, each NAME=VALUE, with | between them. A name may repeat.
type sample string

// flags writes the sample as command-line flags.
func (s sample) flags(prefix string) (flags []string) {
	for item := range strings.FieldsFuncSeq(string(s), func(r rune) bool { return r == '|' }) {
		flags = append(flags, prefix+item)
	}
	return flags
}

// rule writes the sample as the attributes of a program.
func (s sample) rule(name string) string {
	values := map[string][]string{}
	for _, item := range s.flags("") {
		setting, value, _ := strings.Cut(item, "=")
		values[setting] = append(values[setting], value)
	}
	text := fmt.Sprintf("sycl_binary(name = %q, srcs = [\"main.cpp\"]", name)
	for _, setting := range slices.Sorted(maps.Keys(values)) {
		value, _ := json.Marshal(values[setting])
		if setting == "jit" {
			value = []byte(values[setting][0])
		}
		text += fmt.Sprintf(", %s = %s", setting, value)
	}
	return text + ")\n"
}

// open returns the workspace, with the programs //:s0, //:s1 and so on for samples.
func open(t *testing.T, samples ...sample) *bazeltest.Workspace {
	t.Helper()
	w := bazeltest.Open(t, "settings", bazeltest.Options{Flags: bazeltest.GoFlags})
	build := "load(\"@rules_sycl//sycl:defs.bzl\", \"sycl_binary\")\n"
	for i, s := range samples {
		build += s.rule(fmt.Sprint("s", i))
	}
	w.Write(t, "BUILD.bazel", build)
	return w
}

// The mnemonic of each action that `syclconfig flags` shows.
var actionOfMnemonic = map[string]string{
	"SyclHostCompile":   "sycl-host-compile",
	"SyclDeviceCompile": "sycl-device-compile",
	"SyclDeviceLink":    "sycl-device-link",
}

// An action is a step as Bazel has it. Its flags are all those of the compiler.
type action struct {
	step
	Compiler string
}

// actions returns the compiles and device links of each program in the root package,
// without the C++ toolchain's flags, which syclconfig cannot know.
func actions(t *testing.T, w *bazeltest.Workspace, flags ...string) map[string][]action {
	t.Helper()
	query := `mnemonic("` + strings.Join(slices.Sorted(maps.Keys(actionOfMnemonic)), "|") + `", //:all)`
	result := w.Run(t, slices.Concat([]string{"aquery", "--output=jsonproto", "--noinclude_artifacts", "--features=-cc_toolchain_flags", query}, flags)...)
	graph := decode[struct {
		Targets []struct {
			ID    int
			Label string
		}
		Actions []struct {
			TargetID  int
			Mnemonic  string
			Arguments []string
		}
	}](t, result.Stdout)
	labels := map[int]string{}
	for _, target := range graph.Targets {
		labels[target.ID] = target.Label
	}
	all := map[string][]action{}
	for _, a := range graph.Actions {
		end := slices.Index(a.Arguments, "--")
		option := func(name string) string { return a.Arguments[slices.Index(a.Arguments[:end], name)+1] }
		found := action{step{Action: actionOfMnemonic[a.Mnemonic], Flags: a.Arguments[end+1:]}, option("-compiler")}
		if strings.HasPrefix(a.Mnemonic, "SyclDevice") {
			found.Target = option("-target")
		}
		all[labels[a.TargetID]] = append(all[labels[a.TargetID]], found)
	}
	return all
}
