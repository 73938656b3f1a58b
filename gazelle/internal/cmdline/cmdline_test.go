package cmdline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestSplitUndoesQuoting quotes random words in each way that a shell allows.
func TestSplitUndoesQuoting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	quotings := []func(string) string{
		func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
		func(s string) string {
			return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "$", `\$`).Replace(s) + `"`
		},
		func(s string) string { return `\` + strings.Join(strings.Split(s, ""), `\`) },
	}
	for range 1000 {
		var words, quoted []string
		for range 1 + r.IntN(4) {
			word := ""
			for range 1 + r.IntN(5) {
				word += string(`a "'\$=`[r.IntN(7)])
			}
			words, quoted = append(words, word), append(quoted, quotings[r.IntN(3)](word))
		}
		if got, err := Split(strings.Join(quoted, " ")); err != nil || !slices.Equal(got, words) {
			t.Fatalf("%s: got %q, %v; want %q", quoted, got, err, words)
		}
	}
}

func TestParse(t *testing.T) {
	for command, want := range map[string]string{
		"-DA -D B -Iinc --include-directory=x --include=y.h": "-DA|-DB|-Iinc|-Ix|-include y.h",
		"-MF a.d -oa.o -fp-model precise -xHost a.c":         "-MF a.d|-o a.o|-fp-model precise|-xHost|a.c",
		"-Xshardware -Xs -DA -include-pch a.pch":             "-Xshardware|-Xs -DA|-include-pch a.pch",
	} {
		var got []string
		for _, f := range Parse(strings.Fields(command)) {
			got = append(got, f.String())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gave %q, want %s", command, got, want)
		}
	}
}
