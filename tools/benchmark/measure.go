package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A sample is one measurement.
type sample struct {
	Wall   float64 `json:"wall_seconds,omitempty"`
	CPU    float64 `json:"cpu_seconds,omitempty"`
	Memory float64 `json:"memory_bytes,omitempty"`
	// Value is the figure of a row that does not time a build.
	Value float64 `json:"value,omitempty"`
	// Parts are the terms of Value, if it is a sum.
	Parts []float64 `json:"parts,omitempty"`
}

// then returns the cost of s followed by next.
func (s sample) then(next sample) sample {
	return sample{Wall: s.Wall + next.Wall, CPU: s.CPU + next.CPU, Memory: max(s.Memory, next.Memory)}
}

// command returns a command that, when ctx ends, is interrupted as by Ctrl-C.
func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// measure runs cmd and returns its cost and what it printed. The cost covers
// its descendants and, where server is not 0, that running process and its own.
// Memory is the highest total resident size seen, five times a second.
func measure(cmd *exec.Cmd, server int) (sample, string, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	serverBefore := readProcesses().treeCPU(server)
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return sample{}, "", err
	}
	done := make(chan error)
	var s sample
	go func() {
		err := cmd.Wait()
		s.Wall = time.Since(start).Seconds()
		done <- err
	}()

	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.Memory = max(s.Memory, readProcesses().treeMemory(cmd.Process.Pid, server))
		case err := <-done:
			if err != nil {
				return s, output.String(), fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, output.String())
			}
			state, after := cmd.ProcessState, readProcesses()
			s.CPU = (state.UserTime() + state.SystemTime()).Seconds() + after.treeCPU(server) - serverBefore
			// The largest single process may have peaked between two looks.
			s.Memory = max(s.Memory, after.treeMemory(server), float64(state.SysUsage().(*syscall.Rusage).Maxrss)*1024)
			return s, output.String(), nil
		}
	}
}

// A process is one entry of /proc.
type process struct {
	parent int
	cpu    float64 // seconds, with those of the children that it has waited for
	memory float64 // resident bytes
}

type processes map[int]process

func readProcesses() processes {
	all := processes{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		// A process may end at any time.
		if stat, err := os.ReadFile(file); err == nil {
			if pid, p, ok := parseStat(string(stat)); ok {
				all[pid] = p
			}
		}
	}
	return all
}

// parseStat reads /proc/PID/stat, whose second field is a name that may hold anything.
func parseStat(stat string) (pid int, p process, ok bool) {
	const ticksPerSecond = 100
	first, _, _ := strings.Cut(stat, " ")
	pid, err := strconv.Atoi(first)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if err != nil || len(fields) < 22 {
		return 0, p, false
	}
	field := func(number int) float64 {
		value, _ := strconv.ParseFloat(fields[number-3], 64)
		return value
	}
	return pid, process{
		parent: int(field(4)),
		cpu:    (field(14) + field(15) + field(16) + field(17)) / ticksPerSecond,
		memory: field(24) * float64(os.Getpagesize()),
	}, true
}

// tree returns the roots and their descendants.
func (all processes) tree(roots ...int) []process {
	children := map[int][]int{}
	for pid, p := range all {
		children[p.parent] = append(children[p.parent], pid)
	}
	var found []process
	for seen := map[int]bool{0: true}; len(roots) > 0; roots = roots[1:] {
		if pid := roots[0]; !seen[pid] {
			seen[pid] = true
			found, roots = append(found, all[pid]), append(roots, children[pid]...)
		}
	}
	return found
}

func (all processes) treeCPU(root int) (seconds float64) {
	for _, p := range all.tree(root) {
		seconds += p.cpu
	}
	return seconds
}

func (all processes) treeMemory(roots ...int) (bytes float64) {
	for _, p := range all.tree(roots...) {
		bytes += p.memory
	}
	return bytes
}
