package workspace

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
)

var (
	defineFlag = regexp.MustCompile(`[\s="'@,]-D(\w+)`)
	labelFlag  = regexp.MustCompile(`\s--(\S*//[^\s=]*)[= ]["']?([@/][^\s"']*)`)
)

// readBazelrc notes the macros that a build may define and the values that it may give
// to a label_flag. It reads .bazelrc, and the files beside it that it may import.
func (w *Workspace) readBazelrc() {
	w.BazelrcMacros, w.flagValues = map[string]bool{}, map[label.Label][]string{}
	files, _ := fs.Glob(os.DirFS(w.Config.RepoRoot), "*.bazelrc*") // The pattern is valid.
	for _, file := range files {
		text, _ := os.ReadFile(path.Join(w.Config.RepoRoot, file)) // Bazel reports a file that cannot be read.
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "#")
			for _, match := range defineFlag.FindAllStringSubmatch(line, -1) {
				w.BazelrcMacros[match[1]] = true
			}
			for _, match := range labelFlag.FindAllStringSubmatch(line, -1) {
				if flag, err := label.Parse(match[1]); err == nil {
					w.flagValues[w.Local(flag)] = append(w.flagValues[w.Local(flag)], match[2])
				}
			}
		}
	}
}
