package claims

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// link has the machine's own assembler and linker compare sets of claims.
func link(t *testing.T, linker string, sets ...Set) (string, error) {
	dir := t.TempDir()
	args := []string{"-shared", "-o", filepath.Join(dir, "linked"), "--whole-archive"}
	for i, set := range sets {
		var object []byte
		path := filepath.Join(dir, fmt.Sprint(i))
		if len(set) > 0 {
			as := exec.Command("as", "-o", path)
			as.Stdin = strings.NewReader(set.Assembly())
			if output, err := as.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			object, _ = os.ReadFile(path)
		}
		if err := os.WriteFile(path, Archive(object), 0o666); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	output, err := exec.Command(linker, args...).CombinedOutput()
	return string(output), err
}

func TestLinkerReportsOnlyClaimsThatDiffer(t *testing.T) {
	const text = `two "things" @ odds; do this`
	if output, err := link(t, "ld", Set{text: "a", "other": "b"}, Set{}, Set{text: "a"}); err != nil {
		t.Errorf("claims that agree: %v\n%s", err, output)
	}
	if output, err := link(t, "ld", Set{text: "a"}, Set{text: "b"}); err == nil || !strings.Contains(output, "rules_sycl: two _things_ _ odds; do this") {
		t.Errorf("claims that differ: %v\n%s", err, output)
	}
}

func TestAddMergesWhatAgreesAndNamesWhatDoesNot(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		saved, held := Set{}, Set{}
		for range r.IntN(4) {
			saved[fmt.Sprint("claim ", r.IntN(6))] = fmt.Sprint(r.IntN(2))
			held[fmt.Sprint("claim ", r.IntN(6))] = fmt.Sprint(r.IntN(2))
		}
		before, want := maps.Clone(held), maps.Clone(saved)
		maps.Copy(want, held)
		if err := held.Add(saved); err != nil {
			if text := err.Error(); before[text] == "" || before[text] == saved[text] {
				t.Fatalf("%v and %v conflict over %q", before, saved, text)
			}
		} else if maps.Copy(before, saved); !maps.Equal(held, want) || !maps.Equal(held, before) {
			t.Fatalf("got %v, want %v", held, want)
		}
	}
}
