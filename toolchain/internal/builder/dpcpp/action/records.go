package action

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A Record is a line of the small files by which actions inform each other: a key and a quoted value.
type Record struct{ Key, Value string }

// WriteRecords writes a file for ReadRecords.
func WriteRecords(path string, records []Record) error {
	var text strings.Builder
	for _, r := range records {
		fmt.Fprintf(&text, "%s %q\n", r.Key, r.Value)
	}
	return WriteFile(path, text.String())
}

// ReadRecords returns the values of each key in a file. With no path there are none.
func ReadRecords(path string) (map[string][]string, error) {
	values := map[string][]string{}
	if path == "" {
		return values, nil
	}
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		key, quoted, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		value, err := strconv.Unquote(quoted)
		if err != nil {
			return nil, fmt.Errorf("%s has a malformed line: %s", path, line)
		}
		values[key] = append(values[key], value)
	}
	return values, err
}

// The keys of the verdicts that the verb check-flags writes.
const (
	Drop   = "drop"   // a flag to leave out
	Refuse = "refuse" // why nothing can be compiled
)

func (a *Action) applyVerdicts() error {
	verdicts, err := ReadRecords(a.verdicts)
	a.Dropped = verdicts[Drop]
	a.Flags = slices.DeleteFunc(a.Flags, func(flag string) bool { return slices.Contains(a.Dropped, flag) })
	if refusals := verdicts[Refuse]; refusals != nil {
		a.Unusable = errors.New("cannot compile " + a.Label + ": " + strings.Join(refusals, "\n"))
	}
	return err
}
