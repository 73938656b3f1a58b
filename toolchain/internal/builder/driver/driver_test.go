package driver

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomWords(r *rand.Rand) []string {
	pieces := []string{"a", " ", "'", `"`, `\`, "$", "\n", "é", "-D", "#"}
	words := make([]string, r.IntN(5))
	for i := range words {
		for range r.IntN(6) {
			words[i] += pieces[r.IntN(len(pieces))]
		}
	}
	return words
}

// asBazel quotes as Bazel does in a parameter file.
func asBazel(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString("'" + strings.ReplaceAll(word, "'", `'\''`) + "'\n")
	}
	return text.String()
}

func TestQuotedWordsComeBackUnchanged(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		words := randomWords(r)
		for _, text := range []string{asBazel(words), joinWords(words)} {
			if got, err := SplitWords(text); err != nil || !slices.Equal(got, words) {
				t.Fatalf("SplitWords(%q) = %q, %v; want %q", text, got, err, words)
			}
		}
	}
}

func TestPlanSeparatesJobsFromDiagnostics(t *testing.T) {
	jobs, messages, err := parsePlan("Target: x86_64\nicpx: warning: it's odd\n" +
		` "clang" "-fsycl-is-device" "-D" "A=\"1` + "\n" + `\$\"" "-emit-llvm-bc" "-o" "a.bc" "-x" "c++" "a.cpp"` + "\n" +
		` "bundler" "-o" "a.o"` + "\n")
	if err != nil || len(jobs) != 2 || messages != "icpx: warning: it's odd\n" {
		t.Fatalf("got %q, %q, %v", jobs, messages, err)
	}
	if want := (Job{"clang", "-fsycl-is-device", "-D", "A=\"1\n$\""}); !slices.Equal(jobs[0].Options(), want) {
		t.Errorf("options are %q, want %q", jobs[0].Options(), want)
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

func FuzzSplitWords(f *testing.F) {
	f.Add("a 'b c'\n\"d\\\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		words, err := SplitWords(text)
		if err != nil {
			return
		}
		if again, err := SplitWords(joinWords(words)); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q became %q, %v", words, again, err)
		}
	})
}
