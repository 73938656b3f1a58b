package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
)

func TestARunAlternatesAndResumes(t *testing.T) {
	work := t.TempDir()
	var order []string
	r := row{name: "clean", sides: bothSides, runs: 1, take: func(_ *bench, side string) (sample, error) {
		if order = append(order, side); len(order) == 4 {
			return sample{}, errors.New("interrupted")
		}
		return sample{Wall: map[string]float64{sideCMake: 30, sideBazel: 10}[side] + float64(len(order))}, nil
	}}
	var saved *results
	for _, fails := range []bool{true, false} {
		var err error
		if saved, err = openResults(work, conditions{Jobs: 2}); err != nil {
			t.Fatal(err)
		}
		if err := new(bench).measureRounds([]row{r}, 3, saved); (err != nil) != fails {
			t.Fatalf("got error %v", err)
		}
	}
	if want := strings.Fields("cmake bazel bazel cmake cmake cmake bazel"); !slices.Equal(order, want) {
		t.Errorf("measured %v, want %v", order, want)
	}

	var out strings.Builder
	if err := report(&out, saved); err != nil || !strings.Contains(out.String(), "| clean build | 35.0 s | 13.0 s | 2.69x |") {
		t.Errorf("error %v, report:\n%s", err, &out)
	}
	if _, err := openResults(work, conditions{Jobs: 4}); err == nil {
		t.Error("results for another job count were accepted")
	}
}

func TestAWorkDirectoryWithOtherFilesIsRefused(t *testing.T) {
	if _, err := openResults("project", conditions{}); err == nil || !strings.Contains(err.Error(), "other files") {
		t.Errorf("got %v", err)
	}
}

func TestBothBuildsOfTheDefaultProjectHaveEverySource(t *testing.T) {
	p, err := loadProject("project")
	if err != nil {
		t.Fatal(err)
	}
	for name := range p.files {
		inCMake := strings.Contains(p.files["CMakeLists.txt"], name)
		inBazel := strings.Contains(p.files[filepath.Dir(name)+"/BUILD.bazel"], `"`+filepath.Base(name)+`"`)
		if filepath.Ext(name) == ".cpp" && !(inCMake && inBazel) {
			t.Errorf("%s: in CMake %v, in Bazel %v", name, inCMake, inBazel)
		}
	}
}

func TestBothBuildsHaveEverySmallProgram(t *testing.T) {
	p, err := generatedProject(smallCase, smallPrograms())
	if err != nil || len(p.Programs) != 48 {
		t.Fatalf("got %d programs, %v", len(p.Programs), err)
	}
	for _, program := range p.Programs {
		source := program.Bazel + ".cpp"
		if !kernelFile.MatchString(p.files[source]) || strings.Contains(p.files[source], "%!") ||
			!strings.Contains(p.files["CMakeLists.txt"], " "+source) || !strings.Contains(p.files["BUILD.bazel"], `"`+source) {
			t.Errorf("%s is malformed, or a build lacks it:\n%s", source, p.files[source])
		}
	}
}

func TestEachEditIsNewAndSparesTheOriginal(t *testing.T) {
	dir := t.TempDir()
	const source = "void f(sycl::queue q) { q.single_task([] {}); }\n"
	if err := cache.WriteFiles(dir, map[string]string{"CMakeLists.txt": "", "BUILD": "", "a.cpp": "", "k.cpp": source}); err != nil {
		t.Fatal(err)
	}
	p, err := loadProject(dir)
	if err != nil {
		t.Fatal(err)
	}
	copied, err := p.copyTo(t.TempDir(), "copy")
	if err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(filepath.Join(copied, "k.cpp"))
	if err := p.editIn(copied); err != nil {
		t.Fatal(err)
	}
	after, _ := os.ReadFile(filepath.Join(copied, "k.cpp"))
	original, _ := os.ReadFile(filepath.Join(dir, "k.cpp"))
	if string(original) != source || len(before) != len(after) || string(before) == string(after) || !strings.HasPrefix(string(after), source) {
		t.Errorf("original %q, before %q, after %q", original, before, after)
	}
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for arg, want := range map[string]string{
		"-rows=clean,dirty": `no row "dirty"`,
		"-targets=sm_80":    "must include spir64",
		"-add=sm_80":        "already",
		"-redo=ninja":       `not "ninja"`,
		"-case=large":       "small-programs",
		"-repeat=0":         "at least 1",
		"somewhere":         "-project",
	} {
		if _, err := parseOptions([]string{arg}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", arg, err, want)
		}
	}
}

func TestScalingGraphs(t *testing.T) {
	got := scalingShapes[2].buildFile(2)
	want := `load("@rules_sycl//sycl:defs.bzl", "sycl_binary", "sycl_library")
sycl_library(name = "l0", srcs = ["l0.cpp"], hdrs = ["l0.hpp"], deps = [], rdc = True)
sycl_library(name = "l1", srcs = ["l1.cpp"], hdrs = ["l1.hpp"], deps = [":l0", ], rdc = True)
sycl_binary(name = "top", srcs = ["top.cpp"], deps = [":l1"])
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	// Bazel refuses a cycle, and a label that is listed twice.
	for i := 1; i < scalingSizes[1]; i++ {
		deps := slices.Sorted(slices.Values(threeEarlier(i)))
		if slices.Max(deps) >= i || len(slices.Compact(slices.Clone(deps))) != len(deps) {
			t.Fatalf("library %d depends on %v", i, deps)
		}
	}
}

func TestKernelTimeIsTheSumOfEachKernelsBest(t *testing.T) {
	r := &results{Samples: map[string][]sample{
		"parts":  {{Value: 6, Parts: []float64{1, 5}}, {Value: 7, Parts: []float64{4, 3}}},
		"totals": {{Value: 6}, {Value: 5}, {Value: 7}},
	}}
	if parts, totals := r.fastest("parts"), r.fastest("totals"); parts != 4 || totals != 5 {
		t.Errorf("got %v and %v, want 4 and 5", parts, totals)
	}
}

func TestReportShowsTheNoiseInKernelTime(t *testing.T) {
	var out strings.Builder
	err := report(&out, &results{Samples: map[string][]sample{
		"kernel-time/" + sideCMake:   {{Value: 0.050}},
		"kernel-time/" + sideBazel:   {{Value: 0.051}},
		"kernel-time/" + sideControl: {{Value: 0.048}},
	}})
	for _, want := range []string{"device | 50.0 ms | 51.0 ms | +2.0% |", "both sides | 50.0 ms | 48.0 ms | -4.0% |"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("missing %q (%v) in:\n%s", want, err, &out)
		}
	}
}
