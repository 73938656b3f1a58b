package cmake

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A Test is one add_test.
type Test struct {
	Name    string
	Command []string
	// Properties holds those that are set, such as TIMEOUT and WORKING_DIRECTORY,
	// each as a list of texts.
	Properties map[string][]string
}

// listTests is a CTestTestfile.cmake that reads the build's. CTest leaves out the
// command of a test whose program has not been built, so this add_test puts a
// program that exists before each command. It names each argument by its
// variable, which keeps those whole that are empty or hold a semicolon.
const listTests = `
function(add_test)
  set(call [[_add_test("${ARGV0}" "$ENV{RULES_SYCL_PROGRAM}"]])
  math(EXPR last "${ARGC} - 1")
  foreach(i RANGE 1 ${last})
    set(call "${call} \"\${ARGV${i}}\"")
  endforeach()
  cmake_language(EVAL CODE "${call})")
endfunction()
subdirs("$ENV{RULES_SYCL_BUILD_DIR}")
`

// readTests has CTest list the tests of a build type, without running them.
func (b *Build) readTests(config string) ([]Test, error) {
	ctest, err := b.program("CMAKE_CTEST_COMMAND", "ctest")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "import-cmake")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "CTestTestfile.cmake"), []byte(listTests), 0o666); err != nil {
		return nil, err
	}
	args := []string{"--show-only=json-v1"}
	if config != "" {
		args = append(args, "-C", config)
	}
	text, err := output(dir, []string{"RULES_SYCL_PROGRAM=" + ctest, "RULES_SYCL_BUILD_DIR=" + b.dir}, ctest, args...)
	if err != nil {
		return nil, fmt.Errorf("CTest could not list the tests: %w", err)
	}
	return parseTests(text)
}

// parseTests reads CTest's list, and takes off each command the program that listTests put before it.
func parseTests(text []byte) ([]Test, error) {
	var reply struct {
		Tests []struct {
			Name       string
			Command    []string
			Properties []struct {
				Name  string
				Value any
			}
		}
	}
	if err := json.Unmarshal(text, &reply); err != nil {
		return nil, fmt.Errorf("cannot read CTest's list of tests: %w", err)
	}
	var tests []Test
	for _, entry := range reply.Tests {
		// NOT_AVAILABLE marks a test that is only for other build types.
		if len(entry.Command) < 2 || slices.Equal(entry.Command[1:], []string{"NOT_AVAILABLE"}) {
			continue
		}
		test := Test{Name: entry.Name, Command: entry.Command[1:], Properties: map[string][]string{}}
		for _, property := range entry.Properties {
			values, isList := property.Value.([]any)
			if !isList {
				values = []any{property.Value}
			}
			for _, value := range values {
				test.Properties[property.Name] = append(test.Properties[property.Name], fmt.Sprint(value))
			}
		}
		tests = append(tests, test)
	}
	return tests, nil
}
