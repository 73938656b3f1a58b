package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// page returns the files of a page of the manual, each a code block whose first line names it, and its commands.
func page(t *testing.T, name string) (files map[string]string, commands []string) {
	text, err := os.ReadFile(filepath.Join(bazeltest.Root, name))
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		lines := strings.Split(strings.TrimSpace(block[2]), "\n")
		if block[1] == "sh" {
			commands = append(commands, lines...)
		} else {
			files[strings.TrimLeft(lines[0], "#/ ")] = block[2]
		}
	}
	files["MODULE.bazel"] = strings.Replace(files["MODULE.bazel"], "../rules_sycl", bazeltest.Root, 1)
	return files, commands
}

func TestReadmeWorks(t *testing.T) {
	files, commands := page(t, "README.md")
	if len(commands) != 3 || commands[1] != "tools/test" {
		t.Fatalf("this test does not know the README's commands: %q", commands)
	}

	inClone := exec.Command("sh", "-c", commands[0]+` "$0"`, bazeltest.DiskCacheFlag())
	inClone.Dir = bazeltest.Root
	output, err := inClone.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", commands[0], err, output)
	}
	bazeltest.Contains(t, string(output), "2 * 3 + 4 = 10 on ")

	w := bazeltest.Open(t, "readme", bazeltest.Options{Files: files, Override: "# The README has its own."})
	args, ok := strings.CutPrefix(commands[2], "../rules_sycl/tools/bazel ")
	if got := w.Run(t, strings.Fields(args)...).Stdout; !ok || got != "42\n" {
		t.Errorf("%s prints %q", commands[2], got)
	}

	// The route to a GPU. Its archive cannot be fetched here, so Bazel only reads the lines that declare it.
	text, err := os.ReadFile(filepath.Join(bazeltest.Root, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	selftest := regexp.MustCompile("`bazel (run [^`]*selftest)`").FindSubmatch(text)[1]
	bazeltest.Contains(t, w.Run(t, append(strings.Fields(string(selftest)), setting+"cuda_arch=sm_80")...).Stdout, "ran spir64 code")
	archive := regexp.MustCompile("(?s)```\n(sycl.archive.*?)```").FindSubmatch(text)[1]
	module := regexp.MustCompile(`sycl\.conda.*`).ReplaceAllLiteralString(w.Read(t, "MODULE.bazel"), string(archive))
	w.Write(t, "MODULE.bazel", module+`use_repo(sycl, "sycl_toolchains")`)
	bazeltest.Contains(t, w.Run(t, "query", "kind(toolchain, @sycl_toolchains//:all)").Stdout, "toolchain_0")
}

func TestTutorialWorks(t *testing.T) {
	files, commands := page(t, "docs/tutorial.md")
	w := bazeltest.Open(t, "tutorial", bazeltest.Options{Files: files, Flags: bazeltest.GoFlags, Override: "# The tutorial has its own."})
	var output string
	for _, command := range commands {
		output = w.Run(t, strings.Fields(command)[1:]...).Stdout
	}
	bazeltest.Contains(t, output, "//:scale_test ", "//:vendors_test ", "2 tests pass")
}
