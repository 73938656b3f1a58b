package gazelle_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// A randomTree is a set of files that include each other at random.
type randomTree struct {
	files    files
	includes map[string][]string
}

func newRandomTree(r *rand.Rand) randomTree {
	dirs := []string{"a", "a/b", "a/include", "a/include/x", "a/src", "c", "c/d", "e", "f/g/h"}
	tree := randomTree{files{}, map[string][]string{}}
	tree.files["BUILD.bazel"] = "# gazelle:sycl_cc_rules all\n" + []string{"", "# gazelle:sycl_group unit\n"}[r.IntN(2)]
	var headers, all []string
	for i := range 24 {
		name := fmt.Sprintf("%s/file%d%s", dirs[r.IntN(len(dirs))], i, []string{".hpp", ".hpp", ".cpp"}[i%3])
		if all = append(all, name); i%3 != 2 {
			headers = append(headers, name)
		}
	}
	for _, name := range all {
		var text strings.Builder
		for range r.IntN(3) {
			header := headers[r.IntN(len(headers))]
			tree.includes[name] = append(tree.includes[name], header)
			up := strings.Repeat("../", strings.Count(name, "/"))
			fmt.Fprintf(&text, "#include \"%s\"\n", []string{header, path.Base(header), up + header}[r.IntN(3)])
		}
		if r.IntN(8) == 0 {
			text.WriteString(syclHeader)
		}
		if strings.HasSuffix(name, ".cpp") && r.IntN(2) == 0 {
			text.WriteString("int main() {}\n")
		}
		tree.files[name] = text.String()
	}
	return tree
}

func (tree randomTree) reachesSYCL(name string, seen map[string]bool) bool {
	seen[name] = true
	return strings.Contains(tree.files[name], syclHeader) ||
		slices.ContainsFunc(tree.includes[name], func(next string) bool { return !seen[next] && tree.reachesSYCL(next, seen) })
}

// TestRandomTrees checks that each file gets one rule, of the right kind, with
// a dependency for each include; that the rules have no cycle; and that a second
// run changes nothing.
func TestRandomTrees(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			tree := newRandomTree(rand.New(rand.NewPCG(seed, 0)))
			w := newWorkspace(t, tree.files)
			lacks(t, w.run(), "cannot")
			w.run("-mode=diff")

			owners, deps := map[string]label.Label{}, map[label.Label][]label.Label{}
			for name, content := range w.buildFiles() {
				pkg := strings.TrimSuffix(strings.TrimSuffix(name, "BUILD.bazel"), "/")
				f, err := rule.LoadData(name, pkg, []byte(content))
				w.check(err)
				for _, r := range f.Rules {
					self, isSYCL := label.New("", pkg, r.Name()), false
					for _, entry := range slices.Concat(r.AttrStrings("srcs"), r.AttrStrings("hdrs")) {
						file := path.Join(pkg, entry)
						if other, ok := owners[file]; ok {
							t.Errorf("%s is in both %s and %s", file, other, self)
						}
						owners[file], isSYCL = self, isSYCL || tree.reachesSYCL(file, map[string]bool{})
					}
					if strings.HasPrefix(r.Kind(), "sycl_") != isSYCL {
						t.Errorf("%s is a %s", self, r.Kind())
					}
					for _, entry := range slices.Concat(r.AttrStrings("deps"), r.AttrStrings("implementation_deps")) {
						dep, err := label.Parse(entry)
						w.check(err)
						deps[self] = append(deps[self], dep.Abs("", pkg))
					}
				}
			}

			if len(owners) != len(tree.files)-1 {
				t.Errorf("%d of %d files have a rule", len(owners), len(tree.files)-1)
			}
			for name, headers := range tree.includes {
				for _, header := range headers {
					if from, to := owners[name], owners[header]; from != to && !slices.Contains(deps[from], to) {
						t.Errorf("%s includes %s, but %s does not depend on %s", name, header, from, to)
					}
				}
			}
			var descend func(chain []label.Label)
			descend = func(chain []label.Label) {
				for _, dep := range deps[chain[len(chain)-1]] {
					if slices.Contains(chain, dep) {
						t.Fatalf("cycle: %v", append(chain, dep))
					}
					descend(append(chain, dep))
				}
			}
			for from := range deps {
				descend([]label.Label{from})
			}
		})
	}
}
