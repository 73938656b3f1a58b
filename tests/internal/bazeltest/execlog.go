package bazeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Spawn is one entry of Bazel's execution log.
type Spawn struct {
	Mnemonic string   `json:"mnemonic"`
	Target   string   `json:"targetLabel"`
	Args     []string `json:"commandArgs"`
	Env      []EnvVar `json:"environmentVariables"`
	Inputs   []File   `json:"inputs"`
	Outputs  []File   `json:"actualOutputs"`
	// Runner is "linux-sandbox", "remote", "disk cache hit", "remote cache hit" and so on.
	Runner   string `json:"runner"`
	CacheHit bool   `json:"cacheHit"`
}

// EnvVar is one variable of a spawn's environment.
type EnvVar struct{ Name, Value string }

// File is an input or output, by its path in the execution root.
type File struct {
	Path   string `json:"path"`
	Digest struct {
		Hash string `json:"hash"`
		Size int64  `json:"sizeBytes,string"`
	} `json:"digest"`
}

// String names the spawn by its kind and first output.
func (s Spawn) String() string {
	output := s.Target
	if len(s.Outputs) > 0 {
		output = s.Outputs[0].Path
	}
	return fmt.Sprintf("%s %s (%s)", s.Mnemonic, output, s.Runner)
}

// Spawns is an execution log, or part of one.
type Spawns []Spawn

// ParseExecutionLog reads the output of --execution_log_json_file.
func ParseExecutionLog(r io.Reader) (Spawns, error) {
	var spawns Spawns
	for decoder := json.NewDecoder(r); ; {
		var s Spawn
		if err := decoder.Decode(&s); err == io.EOF {
			return spawns, nil
		} else if err != nil {
			return nil, fmt.Errorf("entry %d of the execution log: %w", len(spawns)+1, err)
		}
		spawns = append(spawns, s)
	}
}

// Where returns the spawns that keep accepts.
func (all Spawns) Where(keep func(Spawn) bool) Spawns {
	return slices.DeleteFunc(slices.Clone(all), func(s Spawn) bool { return !keep(s) })
}

// Mnemonic returns the spawns of any of the given kinds.
func (all Spawns) Mnemonic(mnemonics ...string) Spawns {
	return all.Where(func(s Spawn) bool { return slices.Contains(mnemonics, s.Mnemonic) })
}

// Target returns the spawns of a target, such as "//app:main".
func (all Spawns) Target(label string) Spawns {
	return all.Where(func(s Spawn) bool { return strings.TrimLeft(s.Target, "@") == strings.TrimLeft(label, "@") })
}

// Executed returns the spawns that no cache answered.
func (all Spawns) Executed() Spawns {
	return all.Where(func(s Spawn) bool { return !s.CacheHit })
}

// String lists the spawns, one a line.
func (all Spawns) String() string {
	var list strings.Builder
	for _, s := range all {
		fmt.Fprintln(&list, s)
	}
	return list.String()
}
