package plan

import (
	"slices"
	"testing"
)

func TestPlanSeparatesJobsFromDiagnostics(t *testing.T) {
	jobs, messages, err := parsePlan("Target: x86_64\nicpx: warning: it's odd\n" +
		` "clang" "-fsycl-is-device" "-D" "A=\"1` + "\n" + `\$\"" "-emit-llvm-bc" "-o" "a.bc" "-x" "c++" "a.cpp"` + "\n" +
		` "bundler" "-o" "a.o"` + "\n")
	if err != nil || len(jobs) != 2 || messages != "icpx: warning: it's odd\n" {
		t.Fatalf("got %q, %q, %v", jobs, messages, err)
	}
	if want := (Job{"clang", "-fsycl-is-device", "-D", "A=\"1\n$\"", "-emit-llvm-bc", "-o", "a.bc", "-x", "c++", "a.cpp"}); !slices.Equal(jobs[0], want) {
		t.Errorf("the first job is %q, want %q", jobs[0], want)
	}
	if !jobs[0].IsDevicePass() || jobs[0].IsHostPass() || jobs[1].IsDevicePass() {
		t.Error("the device pass is not told from the other jobs")
	}
}

func TestDependenciesUndoEscapes(t *testing.T) {
	got := dependencies("output: a.cpp with\\ space/b.h \\\n  $$c\\#.h\n")
	if want := []string{"a.cpp", "with space/b.h", "$c#.h"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
