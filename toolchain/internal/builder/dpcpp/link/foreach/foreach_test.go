package foreach

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func write(t *testing.T, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The driver uses each list's name as its placeholder.
const options = "--out-ext=bin --in-file-list=a.s --in-replace=a.s --in-file-list=a.o --in-replace=a.o --out-file-list=c.bin --out-replace=c.bin --"

func loop(script string) *Loop {
	return Parse(append(strings.Fields(options), "sh", "-c", script, "sh", "file=a.s", "a.o", "c.bin"))
}

func TestResultsKeepTheOrderOfTheInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(1, 2))
	for modules := range 6 {
		var names, delays, want string
		for i := range modules {
			name := fmt.Sprintf("$name %d a.o", i)
			names, delays, want = names+name+"\n", delays+fmt.Sprintf("0.0%d\n", r.IntN(4)), want+"file="+name+"\n"
		}
		write(t, "a.s", names)
		write(t, "a.o", delays)
		var messages, outputs strings.Builder
		if err := loop(`sleep "$2"; echo "$1" | tee "$3"`).Run(3, &messages); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(read(t, "c.bin")) {
			outputs.WriteString(read(t, strings.TrimSpace(line)))
		}
		if messages.String() != want || outputs.String() != want {
			t.Errorf("printed %q and wrote %q, want %q", &messages, &outputs, want)
		}
	}
}

func TestFailuresAreReported(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.s", "x\ny\n")
	for statuses, want := range map[string]string{"3\n0\n": "sh: exit status 3", "0\n": "different numbers of files"} {
		write(t, "a.o", statuses)
		if err := loop(`exit "$2"`).Run(2, &strings.Builder{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherUsesAreLeftToTheRealTool(t *testing.T) {
	for _, args := range []string{options, "--jobs=2 " + options + " true", "--in-replace=x " + options + " true", "--in-file-list=a --in-replace=a -- true", "--help"} {
		if Parse(strings.Fields(args)) != nil {
			t.Errorf("%q was accepted", args)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(options + " true")
	f.Fuzz(func(t *testing.T, args string) {
		if l := Parse(strings.Fields(args)); l != nil && (len(l.command) == 0 || len(l.inputLists) != len(l.inputPlaceholders)) {
			t.Errorf("%q gave %+v", args, l)
		}
	})
}
