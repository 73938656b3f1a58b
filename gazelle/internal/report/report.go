// Package report holds what a run of Gazelle has to tell the user. Each stage
// returns its problems and notes, and the run prints them all at its end.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// VerboseFlag is the flag that makes a run print everything.
const VerboseFlag = "sycl_verbose"

// A Problem is something that the user has to settle.
type Problem struct {
	Kind Kind
	// Place is a file, a file and line, or a label. Text says what is wrong there
	// and how to fix it.
	Place, Text string
	// Topic makes problems with different texts count as alike, so that one message stands for
	// them. All missing headers below boost/ have the topic "boost/", for example.
	Topic string
	// Fatal says that the run must stop before it writes a file.
	Fatal bool
}

// A Kind says what a problem is about, in the words of a run's summary.
type Kind string

// The kinds.
const (
	Header  Kind = "about headers that were not found"
	Choice  Kind = "about dependencies to choose"
	Cycle   Kind = "about cycles"
	BadFile Kind = "about files that were left out or not read"
)

// A Note is a message about the run as a whole. Items are the files that it is
// about, if there are any.
type Note struct {
	Text  string
	Items []string
}

// A Report is the messages of a stage or of a run.
type Report struct {
	Problems []Problem
	Notes    []Note
}

// Warn adds a problem.
func (r *Report) Warn(kind Kind, place, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{Kind: kind, Place: place, Text: fmt.Sprintf(format, args...)})
}

// Note adds a note.
func (r *Report) Note(items []string, format string, args ...any) {
	r.Notes = append(r.Notes, Note{fmt.Sprintf(format, args...), items})
}

// Append adds the messages of another report.
func (r *Report) Append(other Report) {
	r.Problems, r.Notes = append(r.Problems, other.Problems...), append(r.Notes, other.Notes...)
}

// Messages returns what to print, and how many of the problems are fatal. Unless
// verbose is set, problems that are alike share one message that counts them,
// and each kind has at most ten messages.
func (r *Report) Messages(verbose bool) (messages []string, fatal int) {
	const maxOfKind, maxItems = 10, 5
	var problems []Problem
	var kinds []Kind
	known, ofKind, alike := map[Problem]bool{}, map[Kind]int{}, map[string]int{}
	for _, p := range r.Problems {
		if p.Topic = cmp.Or(p.Topic, p.Text); known[p] {
			continue
		}
		if ofKind[p.Kind] == 0 {
			kinds = append(kinds, p.Kind)
		}
		known[p], problems = true, append(problems, p)
		ofKind[p.Kind]++
		alike[p.Topic]++
	}

	shown := map[Kind]int{}
	for _, p := range problems {
		if p.Fatal {
			fatal++
		} else if !verbose {
			if alike[p.Topic] == 0 || shown[p.Kind] == maxOfKind {
				continue
			}
			if more := alike[p.Topic] - 1; more > 0 {
				p.Place += fmt.Sprintf(" (and %d more like it)", more)
			}
			alike[p.Topic] = 0
			shown[p.Kind]++
		}
		messages = append(messages, p.Place+": "+p.Text)
	}
	if len(problems) > 1 {
		var counts []string
		for _, kind := range kinds {
			counts = append(counts, fmt.Sprintf("%d %s", ofKind[kind], kind))
		}
		summary := fmt.Sprintf("%d warnings: %s", len(problems), strings.Join(counts, ", "))
		if hidden := len(problems) - len(messages); hidden > 0 {
			summary += fmt.Sprintf("; -%s shows the other %d", VerboseFlag, hidden)
		}
		messages = append(messages, summary)
	}

	for _, note := range r.Notes {
		items := slices.Sorted(slices.Values(note.Items))
		if len(items) > maxItems && !verbose {
			items = append(items[:maxItems], fmt.Sprintf("and %d more, which -%s lists", len(items)-maxItems, VerboseFlag))
		}
		messages = append(messages, strings.Join(append([]string{note.Text}, items...), "\n\t"))
	}
	return messages, fatal
}

// Count returns a number with a noun, as in "1 source" and "2 sources".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
