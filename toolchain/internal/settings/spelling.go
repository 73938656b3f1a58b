package settings

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// A Spelling is one way to write a catalogue entry in a setting.
type Spelling struct {
	Text string // as the documentation writes it; matched in any letter case
	Name string // the canonical name of the target or host CPU; several, with commas, for a group
}

// The words that turn a setting off and on.
var (
	OffWords = []string{"off", "false", "no", "n", "0"}
	OnWords  = []string{"on", "true", "yes", "y", "1"}
)

// Separators are the characters between the values of a list.
const Separators = ",; \t\r\n"

// Spellings returns the listed ways to write the values of a setting, canonical
// names first. NVIDIA numbers (80, 8.0), AMD modes and architectures newer than
// the catalogue are recognized by their form instead.
func Spellings(setting string) []Spelling { return spellings[setting] }

var spellings = map[string][]Spelling{
	CUDAArch:  deviceSpellings(catalogue.NVIDIA),
	HIPArch:   deviceSpellings(catalogue.AMD),
	IntelArch: intelSpellings(),
	CPUArch:   deviceSpellings(catalogue.CPU),
	HostArch:  hostSpellings(),
	Targets:   targetSpellings(),
}

// listed returns the canonical name behind a listed spelling in lower case, or "".
func listed(setting, word string) string {
	for _, s := range Spellings(setting) {
		if len(s.Text) == len(word) && lower(s.Text) == word {
			return s.Name
		}
	}
	return ""
}

func deviceSpellings(backend catalogue.Backend) []Spelling {
	var names, others []Spelling
	for _, d := range catalogue.DevicesOf(backend) {
		name := targetName(d)
		names = append(names, Spelling{d.Name, name})
		for _, text := range slices.Concat(d.Aliases, []string{d.IPVersion}, offloadNames(d)) {
			others = append(others, Spelling{text, name})
		}
	}
	return distinct(append(names, others...))
}

func intelSpellings() []Spelling {
	all := deviceSpellings(catalogue.Intel)
	for _, group := range catalogue.IntelGroups() {
		for _, text := range append([]string{group.Name}, group.Aliases...) {
			all = append(all, Spelling{text, strings.Join(group.Members, ",")})
		}
	}
	return append(all, Spelling{catalogue.IntelJIT, spirvName})
}

func hostSpellings() []Spelling {
	var names, others []Spelling
	for _, h := range catalogue.Hosts() {
		names = append(names, Spelling{h.Name, h.Name})
		for _, text := range h.Aliases {
			others = append(others, Spelling{text, h.Name})
		}
	}
	return distinct(append(names, others...))
}

func targetSpellings() []Spelling {
	var all []Spelling
	for _, text := range []string{catalogue.SPIRV.ShortTriple(), catalogue.SPIRV.Triple()} {
		all = append(all, Spelling{text, spirvName})
	}
	for _, text := range []string{catalogue.CPU.ShortTriple(), catalogue.CPU.Triple()} {
		all = append(all, Spelling{text, cpuPrefix + catalogue.DefaultCPU})
	}
	all = append(all, Spelling{catalogue.NVIDIA.Triple(), AnyNVIDIA})
	for _, d := range catalogue.Devices() {
		for _, text := range offloadNames(d) {
			all = append(all, Spelling{text, d.Name})
		}
	}
	return all
}

// offloadNames returns the names that -fsycl-targets has for a device.
func offloadNames(d catalogue.Device) []string {
	if d.Target == "" {
		return nil
	}
	names := []string{d.Target}
	if d.Backend == catalogue.Intel {
		for _, alias := range d.Aliases {
			if !strings.HasPrefix(alias, "INTEL_") {
				names = append(names, "intel_gpu_"+alias)
			}
		}
		names = append(names, "intel_gpu_"+strings.ReplaceAll(d.IPVersion, ".", "_"))
	}
	return names
}

// distinct drops empty spellings and those that differ only in case from an earlier one.
func distinct(all []Spelling) []Spelling {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(all, func(s Spelling) bool {
		repeated := seen[lower(s.Text)]
		seen[lower(s.Text)] = true
		return repeated
	})
}

// words splits the raw items of a setting into its values.
func words(items []string) []string {
	return strings.FieldsFunc(strings.Join(items, " "), func(r rune) bool {
		return strings.ContainsRune(Separators, r)
	})
}

// lower changes ASCII letters only, as Bazel's Starlark does.
func lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c - 'A' + 'a'
		}
	}
	return string(b)
}

// MaxCompared is how much of a wrong value is compared in the search for the nearest valid one.
const MaxCompared = 32

// nearest returns the spelling that is the fewest edits from a lower-case word.
// Among equals, the one that shares the longest beginning with it wins.
func nearest(setting, word string) string {
	word = word[:min(len(word), MaxCompared)]
	best, bestScore := "", 0
	for _, s := range Spellings(setting) {
		text := lower(s.Text)
		score := distance(word, text)*(MaxCompared+1) - commonPrefix(word, text)
		if best == "" || score < bestScore {
			best, bestScore = s.Text, score
		}
	}
	return best
}

// distance is the Levenshtein distance, in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
