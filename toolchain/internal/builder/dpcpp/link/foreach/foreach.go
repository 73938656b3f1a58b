// Package foreach does the job of llvm-foreach, through which the compiler
// driver runs a tool on each module of a device link. That program takes them
// one at a time and spins while it waits, which is two fifths of a link's CPU time.
package foreach

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Loop is a command line of llvm-foreach.
type Loop struct {
	command []string

	// Each list is a file that names a file for each run. In the command, that
	// name takes the place of the list's placeholder.
	inputLists, inputPlaceholders []string
	outputList, outputPlaceholder string
	outputExtension               string
}

// Parse reads llvm-foreach's arguments. It returns nil for any use that Run does not cover.
func Parse(args []string) *Loop {
	end := slices.Index(args, "--")
	if end < 0 {
		return nil
	}
	l := &Loop{command: args[end+1:]}
	for _, arg := range args[:end] {
		switch name, value, _ := strings.Cut(arg, "="); name {
		case "--in-file-list":
			l.inputLists = append(l.inputLists, value)
		case "--in-replace":
			l.inputPlaceholders = append(l.inputPlaceholders, value)
		case "--out-file-list":
			l.outputList = value
		case "--out-replace":
			l.outputPlaceholder = value
		case "--out-ext":
			l.outputExtension = value
		case "--out-dir": // only the list says where the outputs are
		default:
			return nil
		}
	}
	if len(l.command) == 0 || len(l.inputLists) == 0 || len(l.inputLists) != len(l.inputPlaceholders) ||
		slices.Contains(l.inputPlaceholders, "") || l.outputList == "" || l.outputPlaceholder == "" {
		return nil
	}
	return l
}

// Run has run execute the command for each input, up to jobs at once. Outputs and messages
// keep the order of the inputs.
func (l *Loop) Run(jobs int, run func(command []string) (string, error)) (messages string, err error) {
	commands, outputs, err := l.expand()
	if err != nil {
		return "", err
	}
	var list strings.Builder
	for _, output := range outputs {
		if err := os.WriteFile(output, nil, 0o666); err != nil {
			return "", err
		}
		list.WriteString(output + "\n")
	}
	printed, errs := make([]string, len(commands)), make([]error, len(commands))
	slots := make(chan struct{}, jobs)
	var running sync.WaitGroup
	for i, command := range commands {
		slots <- struct{}{}
		running.Add(1)
		go func() {
			defer running.Done()
			printed[i], errs[i] = run(command)
			<-slots
		}()
	}
	running.Wait()
	return strings.Join(printed, ""), errors.Join(errors.Join(errs...), os.WriteFile(l.outputList, []byte(list.String()), 0o666))
}

// expand returns the command line and the output of each run.
func (l *Loop) expand() (commands [][]string, outputs []string, err error) {
	var lists [][]string
	for _, path := range l.inputLists {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		files := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
		if lists = append(lists, files); len(files) != len(lists[0]) {
			return nil, nil, fmt.Errorf("%s and %s list different numbers of files", l.inputLists[0], path)
		}
	}
	for i := range lists[0] {
		output := fmt.Sprintf("%s-%d.%s", strings.TrimSuffix(l.outputList, filepath.Ext(l.outputList)), i, l.outputExtension)
		pairs := []string{l.outputPlaceholder, output}
		for j, files := range lists {
			pairs = append(pairs, l.inputPlaceholders[j], files[i])
		}
		replacer := strings.NewReplacer(pairs...)
		var command []string
		for _, arg := range l.command {
			command = append(command, replacer.Replace(arg))
		}
		commands, outputs = append(commands, command), append(outputs, output)
	}
	return commands, outputs, nil
}
