package compdb

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

var testPaths = workspace.Paths{Root: "/src", OutputBase: "/base", ExecRoot: "/base/exec"}

const graph = `{
  "configuration": [{"id": 1}, {"id": 2, "isTool": true}],
  "actions": [
    {"mnemonic": "CppCompile", "configurationId": 2, "arguments": ["/usr/bin/gcc", "-DAS_TOOL", "-c", "plain.cpp"]},
    {"mnemonic": "CppCompile", "configurationId": 1, "arguments": ["/usr/bin/gcc", "-DPLAIN", "-c", "plain.cpp"]},
    {"mnemonic": "CppCompile", "configurationId": 1, "arguments": ["/usr/bin/gcc", "-c", "both.cpp"]},
    {"mnemonic": "SyclDeviceCompile", "configurationId": 1, "arguments": ["builder"]},
    {"mnemonic": "SyclHostCompile", "configurationId": 1, "arguments": ["builder", "host-pass", "@p"],
     "paramFiles": [{"execPath": "p", "arguments": ["-compiler", "clang++", "-source", "both.cpp", "--", "-DA", "-source", "--"]}]},
    {"mnemonic": "SyclHostCompile", "configurationId": 1, "arguments": ["builder", "host-pass", "zzz", "-compiler", "clang++", "-source", "both.cpp", "--"]}
  ]}`

func TestOneCompileASourceWhateverTheOrder(t *testing.T) {
	want := []compile{
		{"clang++", "both.cpp", []string{"-DA", "-source", "--"}, true},
		{"/usr/bin/gcc", "plain.cpp", []string{"-DPLAIN", "-c", "plain.cpp"}, false},
	}
	var parts map[string][]json.RawMessage
	if err := json.Unmarshal([]byte(graph), &parts); err != nil {
		t.Fatal(err)
	}
	r, actions := rand.New(rand.NewPCG(1, 2)), parts["actions"]
	for range 50 {
		r.Shuffle(len(actions), func(i, j int) { actions[i], actions[j] = actions[j], actions[i] })
		data, _ := json.Marshal(parts)
		if got, err := parseActionGraph(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("error %v\n got %+v\nwant %+v", err, got, want)
		}
	}
}

func FuzzActionGraph(f *testing.F) {
	f.Add(graph)
	f.Fuzz(func(t *testing.T, text string) {
		compiles, _ := parseActionGraph([]byte(text))
		seen := map[string]bool{"": true}
		for _, c := range compiles {
			if seen[c.source] || len(editorFlags(c.flags, testPaths)) > len(c.flags) {
				t.Errorf("got %+v", compiles)
			}
			seen[c.source] = true
		}
	})
}

func TestEditorFlags(t *testing.T) {
	for _, test := range []struct{ flags, want string }{
		{"-Iexternal/a -isystem bazel-out/bin -iquote . -Ilib --sysroot=external/s", "-I/base/external/a -isystem /base/exec/bazel-out/bin -iquote . -Ilib --sysroot=/base/external/s"},
		{"-DDIR=external/a -D external/a -D -MD", "-DDIR=external/a -D external/a -D -MD"},
		{"-MD -MF a.d -fno-canonical-system-headers -c a.cpp -o a.o -std=c++20", "-std=c++20"},
		{"--intel -fsycl -fsycl-targets=spir64 -Xsycl-target-backend=spir64_gen -device --cuda-path=x -Wall", "-Wall"},
		{"-Xarch_host -march=znver3 -Xarch_device -O3", "-march=znver3"},
		{"-Xclang -fsycl-allow-func-ptr", "-Xclang -fsycl-allow-func-ptr"},
	} {
		if got := editorFlags(strings.Fields(test.flags), testPaths); !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%s\n got %s\nwant %s", test.flags, got, test.want)
		}
	}
}

func TestPatternsStayText(t *testing.T) {
	got, err := query([]string{"//a+b/...", `-//a:"x) + y`})
	if want := `deps(set() + "//a+b/..." - '//a:"x) + y')`; err != nil || !strings.Contains(got, want) {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	if _, err := query([]string{`//a:"'`}); err == nil {
		t.Error("a pattern with both quotes was accepted")
	}
}

func TestParseDevice(t *testing.T) {
	for name, want := range map[string]string{
		"spir64": "spir64", "8.0": "sm_80", "nvidia_gpu_sm_90": "sm_90", "GFX90A": "gfx90a", "INTEL_PVC": "pvc", "avx2": "cpu_avx2",
		"on": "", "off": "", "native": "", "sm_80,sm_90": "", "voodoo": "",
	} {
		got := ""
		if target, err := ParseDevice(name); err == nil {
			got = target.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWriteKeepsALink(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	if err := Write(target, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []Entry{{File: "a.cpp"}}); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(target); !strings.Contains(string(data), "a.cpp") {
		t.Errorf("the link's target holds %s", data)
	}
	if err := Write(dir, nil); err == nil {
		t.Error("a directory was accepted")
	}
}
