package convert

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// A test is an add_test that runs one of the project's programs.
type test struct {
	name, timeout string
	args, tags    []string
	env           map[string]string
	resources     []resource
}

// workingDirectory is linked into the tests that must start elsewhere than at the workspace's root, where Bazel starts them.
const workingDirectory = `// Starts a test in the directory that was its WORKING_DIRECTORY in CMake.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor(101))) static void change_directory(void) {
  const char *directory = getenv("` + workingDirectoryVariable + `");
  if (directory && chdir(directory) != 0) {
    perror(directory);
    exit(1);
  }
  unsetenv("` + workingDirectoryVariable + `");
}
`

const workingDirectoryVariable = "CTEST_WORKING_DIRECTORY"

// notBuilt matches the test that gtest_discover_tests and catch_discover_tests add while a program has not been built.
var notBuilt = regexp.MustCompile(`^(.*)_NOT_BUILT(-\w+)?$`)

// readTests gives each of CTest's tests to the program that it runs.
func (c *converter) readTests() {
	programs := map[string]*target{}
	for _, t := range c.targets {
		programs[t.Name] = t
	}
	if c.project.Tests != nil {
		c.copies = c.findCopies()
	}
	hasTest := map[*target]bool{}
	for _, from := range c.project.Tests {
		dir := cmp.Or(strings.Join(from.Properties["WORKING_DIRECTORY"], ""), c.project.BuildDir)
		t := c.makerOf(cmdline.Absolute(dir, from.Command[0]))
		// CMake can add a test for each case of a test framework. One Bazel test runs all cases of the program.
		isCase := len(from.Command) > 2 && slices.Contains(from.Command, "--gtest_also_run_disabled_tests")
		if match := notBuilt.FindStringSubmatch(from.Command[0]); match != nil {
			t, isCase = programs[match[1]], true
			c.noteLoss("CMake finds the test cases of these programs only when it builds them, so their tests have no arguments or properties. "+
				"If they need some, build them with CMake, and import again", match[1])
		}
		switch {
		case t == nil || t.Type != cmake.Executable || t.leftOut:
			c.noteLoss("These tests have no rule, because they run a script, or a program that has none. Write an sh_test for each that you need", from.Name)
		case isCase && !hasTest[t]:
			from.Name, hasTest[t] = t.Name, true
			from.Command = slices.DeleteFunc(slices.Clone(from.Command), func(arg string) bool { return strings.HasPrefix(arg, "--gtest_") })
			delete(from.Properties, "SKIP_REGULAR_EXPRESSION")
			delete(from.Properties, "DISABLED")
			c.addTest(t, from, dir)
		case !isCase:
			c.addTest(t, from, dir)
		}
	}
}

var notInName = regexp.MustCompile(`[^\w.+-]+`)

// addTest converts a test of the program t, which CTest would start in dir.
func (c *converter) addTest(t *target, from cmake.Test, dir string) {
	test := &test{name: t.file, env: map[string]string{}}
	// The program's own rule becomes the test that has its name.
	if from.Name != t.Name || slices.ContainsFunc(t.tests, t.isOwnRule) {
		name := notInName.ReplaceAllString(from.Name, "_")
		if c.buildFile(t.pkg).names[name] || c.holdsPackage(filepath.Join(t.pkg, name)) || strings.Trim(name, ".") == "" {
			name += "_test"
		}
		test.name = c.buildFile(t.pkg).newName(name)
	}
	t.tests = append(t.tests, test)
	c.result.Tests++

	start := c.chooseWorkingDirectory(t, test, from, dir)
	relocate := func(text string) string {
		// A relative path means a file in the directory in which CTest would start the test.
		abs := filepath.Join(dir, text)
		// A bare word that is a target's name is left alone, whether or not CMake has built that target.
		if isBuilt := c.makerOf(abs) != nil; filepath.IsAbs(text) || isBuilt && !strings.Contains(text, "/") || !isBuilt && !isFile(abs) {
			abs = text
		}
		moved, resources := c.relocate(abs, start, from.Name)
		test.resources = add(test.resources, resources...)
		if moved == "./"+text {
			return text
		}
		return moved
	}
	for _, arg := range from.Command[1:] {
		test.args = append(test.args, quote(relocate(arg)))
	}
	for _, name := range slices.Sorted(maps.Keys(from.Properties)) {
		switch values := from.Properties[name]; name {
		case "WORKING_DIRECTORY", "COST", "PROCESSORS", "DEF_SOURCE_LINE":
		case "ENVIRONMENT":
			for _, entry := range values {
				variable, value, _ := strings.Cut(entry, "=")
				test.env[variable] = relocate(value)
			}
		case "ENVIRONMENT_MODIFICATION":
			for _, entry := range values {
				if variable, value, ok := strings.Cut(entry, "=set:"); ok {
					test.env[variable] = relocate(value)
				} else {
					c.noteLoss("These tests lost a change to the environment. Add it to their env", from.Name+" ("+entry+")")
				}
			}
		case "REQUIRED_FILES":
			for _, file := range values {
				relocate(file)
			}
		case "TIMEOUT":
			test.timeout = timeoutFor(values[0])
		case "LABELS":
			test.tags = add(test.tags, values...)
		case "DISABLED":
			test.tags = add(test.tags, "manual")
		case "RUN_SERIAL", "RESOURCE_LOCK":
			test.tags = add(test.tags, "exclusive")
		case "WILL_FAIL":
			test.tags = add(test.tags, "manual")
			c.noteLoss("Bazel cannot expect a test to fail, so these have the tag \"manual\", and \"bazel test //...\" skips them", from.Name)
		default:
			c.noteLoss("These tests lost the property "+name+". Bazel runs each test by itself, and judges it by its exit code. "+
				"If a test relies on the property, run it from an sh_test that does the same", from.Name)
		}
	}
}

// chooseWorkingDirectory returns the directory of the workspace in which a test will start. That stands for dir, where CTest starts it,
// if the test has files to read there. In the build directory, those are its REQUIRED_FILES and the copies of sources.
func (c *converter) chooseWorkingDirectory(t *target, test *test, from cmake.Test, dir string) string {
	start, inside := c.locate(dir)
	if !inside {
		c.noteLoss("These tests have a WORKING_DIRECTORY outside the workspace, and will start at the workspace's root. Add the files that they read to their data", from.Name)
		return ""
	} else if !c.isGenerated(start) {
		test.resources = c.resourcesAt(dir, from.Name)
	} else {
		for _, name := range slices.Concat(from.Properties["REQUIRED_FILES"], c.copies) {
			if file := cmdline.Absolute(dir, name); strings.HasPrefix(file, dir+"/") && isFile(file) && c.makerOf(file) == nil {
				test.resources = add(test.resources, c.resourcesAt(file, from.Name)...)
			}
		}
	}
	if start == "" || test.resources == nil {
		return ""
	}
	test.env[workingDirectoryVariable] = start
	if slices.ContainsFunc(t.units, func(u *unit) bool { return u.resources != nil }) {
		c.noteLoss("These tests have a WORKING_DIRECTORY, but the paths in their macros are now relative to the workspace's root. "+
			"Correct those paths in their local_defines, or remove "+workingDirectoryVariable+" from their env", from.Name)
	}
	return start
}

// findCopies returns the data files that the project has copied into the build directory,
// as with file(COPY). CMake does not list them, but each has a source of the same name and content.
func (c *converter) findCopies() (copies []string) {
	sources := map[string][]string{}
	c.walk(c.project.SourceDir, func(file string) {
		sources[filepath.Base(file)] = append(sources[filepath.Base(file)], file)
	})
	c.walk(c.project.BuildDir, func(file string) {
		if isData(file) && slices.ContainsFunc(sources[filepath.Base(file)], func(source string) bool { return sameContent(source, file) }) {
			copies = append(copies, file)
		}
	})
	return copies
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// isOwnRule reports whether a test is the program's own rule.
func (t *target) isOwnRule(test *test) bool { return test.name == t.file }

// timeoutFor returns the shortest of Bazel's timeouts that allows some seconds.
func timeoutFor(text string) string {
	switch seconds, _ := strconv.ParseFloat(text, 64); {
	case seconds <= 0 || seconds > 900:
		return "eternal"
	case seconds > 300:
		return "long"
	case seconds > 60:
		return "moderate"
	}
	return "short"
}
