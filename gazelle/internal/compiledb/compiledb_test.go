package compiledb

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newRoot returns a workspace with a source, a header and response files.
func newRoot(t testing.TB) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{"a.cpp": "", "a.c": "", "pre.h": "", "cmake_pch.hxx": "#pragma clang system_header\n#include <vector>\n", "flags.rsp": "-DA='1 2'\r\n@more.rsp", "more.rsp": "-Iinc", "loop.rsp": "@loop.rsp"} {
		if err == nil {
			err = os.WriteFile(filepath.Join(root, name), []byte(text), 0o666)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestCommands(t *testing.T) {
	root := newRoot(t)
	for command, want := range map[string]string{
		"g++ -I inc -isystem ROOT/sys -I/usr/x -Iinc -iquote q -I.":                                `roots ["inc" "" "sys"] quote ["q"] foreign ["/usr/x"]`,
		`g++ -DA -D B=2 -DA=3 -UB -DS=\"ROOT/data\"`:                                               `defines ["A=3" "S=\"./data\""] flags ["-UB"]`,
		"ccache g++ @flags.rsp":                                                                    `roots ["inc"] defines ["A=1 2"]`,
		"g++ -include pre.h -MD -MF a.d -g -Werror -std=c++20 -fplugin=x":                          `forced ["pre.h"] flags ["-std=c++20"] dropped ["-fplugin=x"]`,
		"icpx -fsycl -O3 -DNDEBUG -ffast-math -fsycl-targets=nvidia_gpu_sm_80,spir64":              `SYCL features ["fast_math"] bazelrc ["-c opt" "--@rules_sycl//sycl:cuda_arch=sm_80"]`,
		"icpx -fsycl -fsycl-targets=spir64_gen -Xs '-device pvc' -march=znver3":                    `SYCL flags ["-march=znver3"] bazelrc ["--@rules_sycl//sycl:intel_arch=pvc"]`,
		"icpx -fsycl -fsycl-targets=spir64_gen -Xs '-device 0x56a0' -Xs '-device skl:tgllp'":       `SYCL dropped ["-Xs -device skl:tgllp"] bazelrc ["--@rules_sycl//sycl:intel_arch=acm_g10"]`,
		"icpx -fsycl -fp-model precise":                                                            `SYCL flags ["-fp-model=precise"]`,
		"gcc -march=native -fopenmp":                                                               `flags ["-march=native" "-fopenmp"]`,
		"icpx -Xclang -include -Xclang ROOT/cmake_pch.hxx":                                         `forced ["vector"]`,
		"icpx -fsycl -fsycl-targets=amdgcn-amd-amdhsa -Xsycl-target-backend --offload-arch=gfx90a": `SYCL bazelrc ["--@rules_sycl//sycl:hip_arch=gfx90a"]`,
		"g++ -o CMakeFiles/app.dir/a.cpp.o":                                                        "target app",
		"g++ -o libz.so.p/a.cpp.o":                                                                 "target libz.so",
	} {
		text, _ := json.Marshal([]map[string]string{{"directory": root, "file": "a.cpp", "command": strings.ReplaceAll(command, "ROOT", root) + " -c a.cpp"}})
		db, err := parse(text, "/", root)
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		c := db.Commands[0]
		var got []string
		if c.SYCL {
			got = append(got, "SYCL")
		}
		if c.Target != "" {
			got = append(got, "target "+c.Target)
		}
		names := strings.Fields("roots quote foreign forced defines flags features dropped bazelrc")
		for i, list := range [][]string{c.Roots, c.QuoteRoots, c.ForeignRoots, c.Forced, c.Defines, c.Flags, c.Features, c.Dropped, db.Bazelrc} {
			if len(list) > 0 {
				got = append(got, fmt.Sprintf("%s %q", names[i], list))
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

// TestBuildDirectory checks that CMake's own sources are not taken for the project's.
func TestBuildDirectory(t *testing.T) {
	root := newRoot(t)
	if err := errors.Join(os.Mkdir(root+"/out", 0o777), os.WriteFile(root+"/out/CMakeCache.txt", nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	db, err := parse([]byte(`[{"directory": ".", "file": "../a.cpp", "command": "c++ -c ../a.cpp"}]`), root+"/out", root)
	if err != nil || !slices.Equal(db.BuildDirs, []string{"out"}) {
		t.Errorf("got %+v, %v", db, err)
	}
}

func TestWrongDatabases(t *testing.T) {
	root := newRoot(t)
	const good = `{"directory": ".", "file": "a.cpp", "arguments": ["c++", "a.cpp"]}`
	with := func(command string) string {
		return fmt.Sprintf(`[%s, {"directory": ".", "file": "a.c", "command": %q}]`, good, command)
	}
	for text, want := range map[string]string{
		"":                             "not a JSON array",
		"[]":                           "no entries",
		"[" + good:                     "breaks off after entry 1",
		"[" + good + "][" + good + "]": "merge several databases",
		"[" + good + `, {"file": 1}]`:  "entry 2: ",
		`[{"file": "a.cpp"}]`:          `entry 1 (a.cpp): it has no "directory"`,
		with(""):                       `entry 2 (a.c): it has neither`,
		with("cc 'a.c"):                "entry 2 (a.c): in its command, a quote is not closed",
		with("cc a.c -I"):              "entry 2 (a.c): its command ends with -I",
		with("cc @gone.rsp"):           "entry 2 (a.c): cannot read the response file gone.rsp",
		with("cc @loop.rsp"):           "nested more than",
		`[{"directory": "/elsewhere", "file": "a.cpp", "command": "cc"}]`: "none of its sources is in this workspace",
	} {
		if _, err := parse([]byte(text), root, root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse checks that no accepted command has an include root outside the workspace.
func FuzzParse(f *testing.F) {
	root := newRoot(f)
	f.Add(`[{"directory": ".", "file": "a.c", "command": "env A=1 icpx -fsycl -x c++ -I../x -Xs '-device a' -Xclang -include -Xclang pre.h"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "@") || strings.Contains(text, `\u`) {
			return // A response file may be any file of the machine.
		}
		if db, err := parse([]byte(text), root, root); err == nil {
			for _, c := range db.Commands {
				if slices.ContainsFunc(c.Roots, func(dir string) bool { return dir != "" && !filepath.IsLocal(dir) }) {
					t.Errorf("got the roots %q", c.Roots)
				}
			}
		}
	})
}
