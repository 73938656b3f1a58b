// Package ccindex reads the index files of gazelle_cc, which map the headers of
// other modules to the libraries that provide them. Package workspace loads those
// that directives name, and package scan looks in them for headers that the
// workspace lacks.
package ccindex

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/bazelbuild/bazel-gazelle/label"
)

// An Index gives the libraries of each header, by its name in an #include.
type Index map[string][]label.Label

// Parse reads a JSON object. Its values are lists of labels or, as older
// indexers write them, single labels.
func Parse(text []byte) (Index, error) {
	var entries map[string]any
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\xef\xbb\xbf")), &entries); err != nil {
		return nil, fmt.Errorf("it is not a JSON object that maps headers to labels: %w", err)
	}
	index := make(Index, len(entries))
	for header, value := range entries {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		for _, value := range values {
			text, _ := value.(string)
			l, err := label.Parse(text)
			if err != nil || l.Relative {
				return nil, fmt.Errorf(`the entry for %s has %#v, which is not an absolute label such as "@fmt//:fmt"`, header, value)
			}
			index[header] = append(index[header], l)
		}
	}
	return index, nil
}
