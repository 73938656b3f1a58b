package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// criticalPath edits a file and rebuilds with one job. No action then competes
// with another, so the longest chain is what enough workers would take. Bazel's
// own figure will not do, as it includes the time that actions wait for the job.
func (b *bench) criticalPath(side string) (sample, error) {
	c := b.base
	if side == "one" {
		c.targets = jitTarget
	}
	if err := b.bazel.settle(c); err != nil {
		return sample{}, err
	}
	if err := b.bazel.edit(); err != nil {
		return sample{}, err
	}
	path := filepath.Join(b.bazel.work, "execution.json")
	if _, _, err := b.bazel.buildProject(c, "--jobs=1", "--execution_log_json_file="+path, "--noexecution_log_sort"); err != nil {
		return sample{}, err
	}
	log, err := os.Open(path)
	if err != nil {
		return sample{}, err
	}
	defer log.Close()
	longest, err := longestChain(log)
	return sample{Value: longest.Seconds()}, err
}

// longestChain reads an execution log in the order of execution.
func longestChain(log io.Reader) (time.Duration, error) {
	var longest time.Duration
	ready := map[string]time.Duration{}
	for decoder := json.NewDecoder(log); decoder.More(); {
		var spawn struct {
			Inputs, ActualOutputs []struct{ Path string }
			Metrics               struct{ TotalTime string }
		}
		if err := decoder.Decode(&spawn); err != nil {
			return 0, fmt.Errorf("execution log: %w", err)
		}
		own, err := time.ParseDuration(spawn.Metrics.TotalTime)
		if err != nil {
			return 0, fmt.Errorf("execution log: %w", err)
		}
		var start time.Duration
		for _, input := range spawn.Inputs {
			start = max(start, ready[input.Path])
		}
		for _, output := range spawn.ActualOutputs {
			ready[output.Path] = start + own
		}
		longest = max(longest, start+own)
	}
	if longest == 0 {
		return 0, errors.New("the edit made Bazel run nothing")
	}
	return longest, nil
}
