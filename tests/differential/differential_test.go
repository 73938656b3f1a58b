// Package differential builds generated programs and compares what they print
// with what the generator's own model says. The stock compiler is no oracle
// here, since it gives some of these programs wrong answers.
//
// More than CI has time for:
//
//	go test ./tests/differential -count=1 -timeout=2h -args -seed=2 -families=20
package differential

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

var (
	seed     = flag.Uint64("seed", 1, "the first family's seed")
	families = flag.Uint64("families", 1, "how many families of programs to try")
)

func TestMain(m *testing.M) { bazeltest.Main(m) }

func TestProgramsMeanWhatTheModelSays(t *testing.T) {
	files := map[string]string{}
	var all []*family
	for i := range *families {
		all = append(all, generate(*seed+i))
		maps.Copy(files, all[i].files)
	}
	w := bazeltest.Open(t, "generated", bazeltest.Options{Files: files})
	for _, f := range all {
		t.Run(f.name, func(t *testing.T) {
			built := w.Try(t, "build", "--keep_going", "//"+f.name+":all").Stderr
			for _, p := range f.programs {
				t.Run(p.name, func(t *testing.T) { check(t, w, built, f.name+"/"+p.name, p) })
			}
		})
	}
}

func check(t *testing.T, w *bazeltest.Workspace, built, path string, p program) {
	_, refusal, refused := strings.Cut(built, fmt.Sprintf("Linking %s failed", p.linked))
	if len(p.conflicts) > 0 {
		refusal, _, _ = strings.Cut(refusal, "ERROR: ")
		bazeltest.Contains(t, refusal, append(p.conflicts, "whole_program")...)
		t.Log("refused")
		return
	}
	if refused {
		refusal, _, _ = strings.Cut(refusal, "ERROR: ")
		t.Fatalf("the build fails:\n%s", refusal)
	}
	run := exec.Command(w.Bin(path))
	run.Env = []string{}
	if got, err := run.CombinedOutput(); err != nil || string(got) != p.output {
		t.Errorf("%v\ngot:  %q\nwant: %q\nThe build said:\n%s", err, got, p.output, built)
	}
}
