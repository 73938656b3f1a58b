package plan

import (
	"os"
	"strings"
)

// ReadDepfile returns the files that a job from WithDepfile opened.
func ReadDepfile(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	return dependencies(string(text)), err
}

func dependencies(depfile string) []string {
	_, text, _ := strings.Cut(depfile, ":")
	text = strings.NewReplacer("\\\n", " ", `\ `, "\x00", `\#`, "#", "$$", "$").Replace(text)
	paths := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' })
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, "\x00", " ")
	}
	return paths
}
