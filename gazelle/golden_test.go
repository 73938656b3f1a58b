package gazelle_test

import (
	"flag"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected results in testdata")

const (
	wantSuffix   = ".want"
	messagesFile = "messages.want"
)

// A golden case is an archive in testdata; testdata/README.md has the format.
type golden struct {
	file, name  string
	archive     *txtar.Archive
	input, want files
	messages    string
}

func goldenCases(t *testing.T, pattern string) (cases []golden) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case matches %s: %v", pattern, err)
	}
	for _, file := range paths {
		g := golden{file: file, name: strings.TrimSuffix(filepath.Base(file), ".txtar"), input: files{}, want: files{}}
		if g.archive, err = txtar.ParseFile(file); err != nil {
			t.Fatal(err)
		}
		for _, f := range g.archive.Files {
			name, isResult := strings.CutSuffix(f.Name, wantSuffix)
			if rooted, ok := strings.CutPrefix(name, "/"); ok {
				name = rooted
			} else {
				name = path.Join(g.name, name)
			}
			switch {
			case f.Name == messagesFile:
				g.messages = string(f.Data)
			case isResult:
				g.want[name] = string(f.Data)
			default:
				g.input[name] = string(f.Data)
				if _, changes := g.want[name]; path.Base(name) == "BUILD.bazel" && !changes {
					g.want[name] = string(f.Data)
				}
			}
		}
		cases = append(cases, g)
	}
	return cases
}

func (g golden) workspace(t *testing.T, input files) *workspace {
	w := newWorkspace(t, input)
	if filepath.Base(filepath.Dir(g.file)) == "beside_cc" {
		w.languages = "sycl cc"
	}
	return w
}

// save rewrites the case's results.
func (g golden) save(w *workspace, messages string) {
	g.archive.Files = slices.DeleteFunc(g.archive.Files, func(f txtar.File) bool { return strings.HasSuffix(f.Name, wantSuffix) })
	results := w.buildFiles()
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if results[name] != g.input[name] {
			short := strings.TrimPrefix("/"+name, "/"+g.name+"/")
			g.archive.Files = append(g.archive.Files, txtar.File{Name: short + wantSuffix, Data: []byte(results[name])})
		}
	}
	if messages != "" {
		g.archive.Files = append(g.archive.Files, txtar.File{Name: messagesFile, Data: []byte(messages)})
	}
	w.check(os.WriteFile(g.file, txtar.Format(g.archive), 0o666))
}

// TestGolden checks each case's build files and messages, and that later runs,
// whether full or lazy, change nothing.
func TestGolden(t *testing.T) {
	for _, g := range goldenCases(t, "testdata/*/*.txtar") {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			w := g.workspace(t, g.input)
			messages := w.run()
			if group := filepath.Base(filepath.Dir(g.file)); group == "unchanged" || group == "harmless" {
				for name, content := range w.buildFiles() {
					w.compare(files{name: content}, files{name: g.input[name]})
				}
			}
			if *updateGolden {
				g.save(w, messages)
			} else {
				w.compare(w.buildFiles(), g.want)
				w.compare(files{messagesFile: messages}, files{messagesFile: g.messages})
			}
			w.run("-mode=diff")
			for name := range w.buildFiles() {
				w.run("-mode=diff", "-index=lazy", "-r=false", path.Dir(name))
			}
		})
	}
}

// TestSavedElsewhere checks that sources give the same result after another
// editor or system has saved them.
func TestSavedElsewhere(t *testing.T) {
	directive := regexp.MustCompile(`(?m)^#(\w)`)
	ways := map[string]func(string) string{
		"windows": func(s string) string { return "\xef\xbb\xbf" + strings.ReplaceAll(s, "\n", "\r\n") },
		"untidy": func(s string) string {
			s = "/* J\xfcrgen's */" + directive.ReplaceAllString(s, " #\t$1")
			return strings.TrimSuffix(strings.ReplaceAll(s, "\n", " \r"), " \r")
		},
	}
	for _, g := range goldenCases(t, "testdata/builds/*.txtar") {
		for way, save := range ways {
			t.Run(g.name+"/"+way, func(t *testing.T) {
				t.Parallel()
				input := maps.Clone(g.input)
				for name, content := range input {
					if ext := path.Ext(name); ext != ".bazel" && (way == "windows" || ext != ".json" && ext != ".rsp") {
						input[name] = save(content)
					}
				}
				w := g.workspace(t, input)
				w.compare(files{messagesFile: w.run()}, files{messagesFile: g.messages})
				w.compare(w.buildFiles(), g.want)
			})
		}
	}
}
