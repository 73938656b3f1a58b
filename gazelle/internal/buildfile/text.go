package buildfile

import (
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// Literal protects text from the expansion of "Make" variables.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Word protects text from both the expansion of "Make" variables and the shell
// tokenization that Bazel applies to copts and defines.
func Word(text string) string {
	var b strings.Builder
	for _, c := range []byte(Literal(text)) {
		if strings.IndexByte(" \t\"'\\", c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

// Words is the inverse of Word: it returns the arguments that an entry of
// copts or defines stands for.
func Words(entry string) []string {
	words, _ := cmdline.Split(strings.ReplaceAll(entry, "$$", "$")) // Bazel reports a quote that is not closed.
	return words
}
