// Package claims has the host's linker compare the device links of a program.
//
// Each library links its device code by itself, and no SYCL rule need lie above
// two libraries that disagree. So each states what it assumes as symbols in an
// archive that is always linked. A claim's text is the symbol's name, and its
// value names the symbol's COMDAT group: the linker folds claims that agree, and
// reports the others as a duplicate symbol, whose name explains the problem.
package claims

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
)

// A Set holds the value of each claim, by the text that describes a conflict over it.
type Set map[string]string

// plain replaces what ends a line, a quoted name or, as @ does, an unversioned symbol.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`"\@`, r) {
			return '_'
		}
		return r
	}, text)
}

// Add adds the claims of another set. A conflict is an error with the claim's text.
func (s Set) Add(other Set) error {
	for _, text := range slices.Sorted(maps.Keys(other)) {
		if held, ok := s[text]; ok && held != other[text] {
			return errors.New(text)
		}
		s[text] = other[text]
	}
	return nil
}

// Assembly returns the source of the object that states the claims.
func (s Set) Assembly() string {
	var out strings.Builder
	for _, text := range slices.Sorted(maps.Keys(s)) {
		group := fnv.New128a()
		group.Write([]byte(text + "\t" + s[text]))
		fmt.Fprintf(&out, ".section .rules_sycl.claims,\"G\",@progbits,rules_sycl_%x,comdat\n", group.Sum(nil))
		fmt.Fprintf(&out, ".globl %[1]s\n.hidden %[1]s\n%[1]s: .byte 0\n", `"rules_sycl: `+plain(text)+`"`)
	}
	return out.String() + ".section .note.GNU-stack,\"\",@progbits\n"
}

// Archive returns an archive of one object, or an empty one. It has no index,
// which a linker does not need for an archive that it takes whole.
func Archive(object []byte) []byte {
	archive := []byte("!<arch>\n")
	if len(object) == 0 {
		return archive
	}
	archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8d%-10d`\n", "claims.o/", 0, 0, 0, 644, len(object))
	return append(append(archive, object...), "\n"[:len(object)%2]...)
}
