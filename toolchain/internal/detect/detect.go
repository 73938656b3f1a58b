// Package detect finds the architectures of this machine's GPUs and CPU.
//
// sycl/private/repositories/probe.bzl does the same for Bazel, from tables that
// are generated from this package. A test holds the two against each other.
package detect

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// A Machine is the computer to probe. The zero value is this one.
type Machine struct {
	// Root is the directory that holds proc and sys, if that is not /.
	Root string
}

// Native returns what "native" stands for in each setting, sorted. A setting
// whose hardware is absent has no entry.
func (m Machine) Native(ctx context.Context) settings.Values {
	found := settings.Values{}
	for _, source := range Sources {
		if found[source.Setting] != nil {
			continue
		}
		var text string
		if source.Files != "" {
			text = m.read(source.Files)
		} else {
			text = run(ctx, source.Command)
		}
		if names := source.names(text); names != nil {
			found[source.Setting] = names
		}
	}
	if name := hostCPU(m.read(CPUInfo)); name != "" {
		found[settings.HostArch] = []string{name}
	}
	return found
}

// read joins the files that match a pattern. It passes over unreadable ones,
// which is how the GPUs of another user's job appear.
func (m Machine) read(pattern string) string {
	paths, _ := filepath.Glob(m.Root + pattern)
	var text strings.Builder
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		fmt.Fprintf(&text, "%s\n", content)
	}
	return text.String()
}

// run returns what a command prints. It ignores failure, since nvidia-smi
// reports one broken GPU that way and still lists the others.
func run(ctx context.Context, argv []string) string {
	ctx, cancel := context.WithTimeout(ctx, TimeoutSeconds*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output()
	return string(out)
}

// names returns the architectures in a source's text, sorted and each once.
func (s Source) names(text string) []string {
	var names []string
	for line := range strings.Lines(text) {
		value, ok := strings.CutPrefix(strings.TrimSpace(line), s.Label)
		if !ok {
			continue
		}
		if name := settings.Canonical(s.Setting, s.Format.spell(strings.TrimSpace(value))); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// spell rewrites a value as the setting takes it.
func (f Format) spell(value string) string {
	switch f {
	case KFDVersion:
		n, _ := strconv.ParseUint(value, 10, 32)
		return fmt.Sprintf("gfx%d%x%x", n/10000, n/100%100, n%100)
	case PCIID:
		id, ok := strings.CutPrefix(strings.ToLower(value), IntelVendor)
		for name, ids := range IntelDevices {
			if ok && slices.Contains(ids, id) {
				return name
			}
		}
		return ""
	}
	return value
}

// hostCPU names the first processor in the text of /proc/cpuinfo.
func hostCPU(text string) string {
	first, _, _ := strings.Cut(text, "\n\n")
	words := strings.Fields(first)
	for _, cpu := range CPUs {
		if !slices.ContainsFunc(cpu.Words, func(word string) bool { return !slices.Contains(words, word) }) {
			return cpu.Name
		}
	}
	return ""
}
