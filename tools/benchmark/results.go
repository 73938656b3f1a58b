package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// results are the measurements so far, kept in results.json in the work directory.
type results struct {
	Conditions conditions `json:"conditions"`
	// Versions names the tools that were measured.
	Versions map[string]string `json:"versions"`
	// Samples is keyed by row and side, such as "clean/cmake".
	Samples map[string][]sample `json:"samples"`

	path string
}

func openResults(work string, c conditions) (*results, error) {
	r := &results{Conditions: c, Versions: map[string]string{}, Samples: map[string][]sample{}, path: filepath.Join(work, "results.json")}
	data, err := os.ReadFile(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		if entries, _ := os.ReadDir(work); len(entries) > 0 {
			return nil, fmt.Errorf("%s holds other files; give -work a new directory", work)
		}
		return r, errors.Join(os.MkdirAll(work, 0o755), r.save())
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("%s: %w", r.path, err)
	}
	if r.Conditions != c {
		return nil, fmt.Errorf("%s was measured with %+v, not %+v; give -work a new directory", work, r.Conditions, c)
	}
	return r, nil
}

func (r *results) save() error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(r.path+".new", data, 0o644); err != nil {
		return err
	}
	return os.Rename(r.path+".new", r.path)
}

// ensure takes and saves one more sample for key, unless it has n already.
func (r *results) ensure(key string, n int, take func() (sample, error)) error {
	if len(r.Samples[key]) >= n {
		return nil
	}
	progress("measuring %s", key)
	s, err := take()
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	r.Samples[key] = append(r.Samples[key], s)
	return r.save()
}

// median returns the median of each figure of key's samples, if it has any.
func (r *results) median(key string) (sample, bool) {
	samples := r.Samples[key]
	if len(samples) == 0 {
		return sample{}, false
	}
	of := func(figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	return sample{
		Wall:   of(func(s sample) float64 { return s.Wall }),
		CPU:    of(func(s sample) float64 { return s.CPU }),
		Memory: of(func(s sample) float64 { return s.Memory }),
		Value:  of(func(s sample) float64 { return s.Value }),
	}, true
}

// fastest adds up the lowest value that each part has had in key's samples.
// Other load only ever adds time, so this settles much sooner than a median.
func (r *results) fastest(key string) float64 {
	var lowest []float64
	for _, s := range r.Samples[key] {
		if s.Parts == nil {
			s.Parts = []float64{s.Value}
		}
		if len(s.Parts) != len(lowest) {
			lowest = slices.Clone(s.Parts)
		}
		for i, part := range s.Parts {
			lowest[i] = min(lowest[i], part)
		}
	}
	return sum(lowest)
}

func sum(values []float64) float64 {
	total := 0.0
	for _, value := range values {
		total += value
	}
	return total
}
