package cmake

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These tests give the readers replies in CMake's formats. tests/cmake runs the real CMake.

func randomWords(r *rand.Rand) []string {
	pieces := []string{"a", "-D", "=", " ", ";", "'", `"`, `\`, "$", "$$", "\n", ""}
	words := make([]string, 1+r.IntN(4))
	for i := range words {
		for range r.IntN(4) {
			words[i] += pieces[r.IntN(len(pieces))]
		}
	}
	return words
}

// checkSplit quotes words for the shell and then for Make, as CMake does, and reads them back.
func checkSplit(t *testing.T, words []string) {
	var fragment string
	for _, word := range words {
		fragment += ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$$`).Replace(word) + `"`
	}
	if got, err := split(fragment); err != nil || !slices.Equal(got, words) {
		t.Fatalf("%s gave %q, %v; want %q", fragment, got, err, words)
	}
}

func TestFlagsSurviveCMakesQuoting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		checkSplit(t, randomWords(r))
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("-DA=\"$b c\"\x00-O2")
	f.Fuzz(func(t *testing.T, text string) { checkSplit(t, strings.Split(text, "\x00")) })
}

func TestATestKeepsItsArgumentsAndProperties(t *testing.T) {
	type object = map[string]any
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		command, environment := randomWords(r), randomWords(r)
		text, err := json.Marshal(object{"tests": []object{
			{"name": "for another build type", "command": []string{"ctest", "NOT_AVAILABLE"}},
			{"name": "without a command"},
			{"name": "kept", "command": append([]string{"ctest"}, command...), "properties": []object{
				{"name": "ENVIRONMENT", "value": environment}, {"name": "TIMEOUT", "value": 1.5}, {"name": "WILL_FAIL", "value": true},
			}},
		}})
		if err != nil {
			t.Fatal(err)
		}
		want := []Test{{"kept", command, map[string][]string{"ENVIRONMENT": environment, "TIMEOUT": {"1.5"}, "WILL_FAIL": {"true"}}}}
		if got, err := parseTests(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
}

// Package convert takes the first word of each command, and the first value of a property that is set.
func FuzzParseTests(f *testing.F) {
	f.Add([]byte(`{"tests": [{"name": "a", "command": ["ctest", "a"], "properties": [{"name": "TIMEOUT", "value": []}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		tests, _ := parseTests(text)
		for _, test := range tests {
			if len(test.Command) == 0 {
				t.Errorf("%q has no command", test.Name)
			}
			for name, values := range test.Properties {
				if len(values) == 0 {
					t.Errorf("%q has no value", name)
				}
			}
		}
	})
}

func write(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestATargetHasTheUsersFilesInPlaceOfCMakes(t *testing.T) {
	build := t.TempDir()
	write(t, build+"/sub/CMakeFiles/app.dir/Unity/unity_0_cxx.cxx", "/* generated */\n#include \"/src/sub/a.cpp\"\n\n#include \"/src/sub/b.cpp\"\n")
	write(t, build+"/sub/CMakeFiles/app.dir/cmake_pch.hxx", "#pragma GCC system_header\n#include <vector>\n#include \"/src/all.hpp\"\n")
	var reply targetReply
	if err := json.Unmarshal([]byte(strings.ReplaceAll(`{
		"name": "app", "type": "EXECUTABLE", "paths": {"source": "sub", "build": "sub"},
		"sources": [{"path": "OWN/Unity/unity_0_cxx.cxx"}, {"path": "OWN/cmake_pch.hxx.cxx"}],
		"link": {"commandFragments": [{"fragment": "-O2", "role": "flags"}, {"fragment": "libcore.a -lm", "role": "libraries"}]},
		"compileGroups": [
			{"language": "CXX", "sourceIndexes": [0], "compileCommandFragments": [{"fragment": "-O2 -Winvalid-pch -Xclang -include -Xclang OWN/cmake_pch.hxx"}]},
			{"language": "CXX", "sourceIndexes": [1]}
		]}`, "OWN", build+"/sub/CMakeFiles/app.dir")), &reply); err != nil {
		t.Fatal(err)
	}
	for generator, dir := range map[string]string{"Ninja": build, "Unix Makefiles": build + "/sub"} {
		b := &Build{cache: map[string]string{"CMAKE_GENERATOR": generator, "CMAKE_CXX_COMPILER_ARG1": " -fsycl"}}
		var target Target
		if err := b.fillTarget(&target, reply, &Project{SourceDir: "/src", BuildDir: build}, map[string]string{"CXX": "icpx"}); err != nil {
			t.Fatal(err)
		}
		want := []Group{{
			Language: "CXX", Compiler: "icpx", Dir: dir, Flags: []string{"-fsycl", "-O2"},
			Sources: []string{"/src/sub/a.cpp", "/src/sub/b.cpp"}, Precompiled: []string{"vector", "/src/all.hpp"},
		}}
		if !reflect.DeepEqual(target.Groups, want) || !slices.Equal(target.Link, []string{"-O2", dir + "/libcore.a", "-lm"}) {
			t.Errorf("with %s, got %+v", generator, target)
		}
	}
}

func TestWhichDirectoriesAreNoUsableBuild(t *testing.T) {
	for cache, want := range map[string]string{
		"CMAKE_CACHEFILE_DIR:INTERNAL=HERE\r\nCMAKE_HOME_DIRECTORY:INTERNAL=/src\r\n": "",
		"":                                    "has no CMakeCache.txt",
		"CMAKE_CACHEFILE_DIR:INTERNAL=HERE\n": "did not finish configuring",
		"CMAKE_CACHEFILE_DIR:INTERNAL=HERE/old\nCMAKE_HOME_DIRECTORY:INTERNAL=/src\n": "moved or copied",
		"CMAKE_CACHEFILE_DIR:INTERNAL=HERE\nCMAKE_HOME_DIRECTORY:INTERNAL=HERE\n":     "both the source and the build directory",
	} {
		dir := t.TempDir()
		if cache != "" {
			write(t, dir+"/CMakeCache.txt", strings.ReplaceAll(cache, "HERE", dir))
		}
		if _, err := Open(dir); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", cache, err, want)
		}
	}
}
