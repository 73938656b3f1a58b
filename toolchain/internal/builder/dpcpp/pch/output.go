package pch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// errUnrecognised says that the preprocessor printed something that this file cannot follow.
var errUnrecognised = errors.New("the preprocessor's output is not recognised")

// A line is a line of the preprocessor's output, or several if a raw string spans them.
type line struct {
	text   string
	file   *file
	number int
	enters bool // it is the marker that starts file
}

// A file is one reading of a source or header.
type file struct {
	path   string
	parent *file
	origin origin
	next   int // the number of its next line
}

func (l line) place() string {
	if l.file.origin == commandLine {
		return "the command line"
	}
	return fmt.Sprintf("%s:%d", l.file.path, l.number)
}

// precedes reports whether l comes earlier in other's file, or in a file that this includes.
func (l line) precedes(other line) bool {
	for f := l.file.parent; f != nil; f = f.parent {
		if f.path == other.file.path {
			return true
		}
	}
	return l.file.path == other.file.path && l.number < other.number
}

// preprocess has the preprocessor print the text of source with its macro
// definitions and #include lines, and gives visit each line that is not empty.
// It stops early, and without an error, once visit returns false.
func preprocess(c *plan.Compiler, options plan.Job, source string, places *places, visit func(line) bool) error {
	cmd, err := c.Command(options.With("-E", "-dD", "-dI", "-w", "-x", "c++", source))
	if err != nil {
		return err
	}
	var messages strings.Builder
	cmd.Stderr = &messages
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	finished, err := readOutput(output, places, visit)
	if !finished {
		// It may have ended. If it is a script, its child ends with the pipe.
		_, _ = cmd.Process.Kill(), output.Close()
	}
	if failure := cmd.Wait(); finished && failure != nil {
		return fmt.Errorf("the preprocessor fails: %s", FirstError(messages.String()))
	}
	return err
}

func readOutput(output io.Reader, places *places, visit func(line) bool) (finished bool, err error) {
	lines := bufio.NewScanner(output)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	var current *file
	for lines.Scan() {
		text := lines.Text()
		number, path, flag, isMarker := lineMarker(text)
		switch {
		case !isMarker && current == nil, flag == "2" && (current == nil || current.parent == nil):
			return false, errUnrecognised
		case !isMarker:
			number = current.next
			for endsInRawString(text) && lines.Scan() {
				text += "\n" + lines.Text()
			}
			current.next += 1 + strings.Count(text, "\n")
			if text = strings.TrimSpace(text); text != "" && !visit(line{text: text, file: current, number: number}) {
				return false, nil
			}
		case flag == "1" || current == nil:
			current = &file{path: plan.Normalize(path), parent: current, next: number}
			current.origin = places.originOf(current)
			if !visit(line{text: text, file: current, number: number, enters: true}) {
				return false, nil
			}
		case flag == "2":
			current = current.parent
			current.next = number
		default:
			current.next = number
			if current.parent == nil {
				// GCC, unlike clang, gives its own macros as part of the source.
				current.path = path
				current.origin = places.originOf(current)
			}
		}
	}
	if current == nil {
		return true, errUnrecognised
	}
	return true, lines.Err()
}

// lineMarker parses `# NUMBER "PATH" FLAG...`, where flag 1 enters a file and 2 returns to one.
func lineMarker(line string) (number int, path, flag string, ok bool) {
	rest, ok := strings.CutPrefix(line, "# ")
	if !ok {
		return 0, "", "", false
	}
	digits, rest, _ := strings.Cut(rest, " ")
	number, numberErr := strconv.Atoi(digits)
	quoted, quoteErr := strconv.QuotedPrefix(rest)
	if numberErr != nil || quoteErr != nil {
		return 0, "", "", false
	}
	path, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
	flag, _, _ = strings.Cut(strings.TrimPrefix(rest[len(quoted):], " "), " ")
	return number, path, flag, true
}

// FirstError returns the first error among a compiler's messages.
func FirstError(messages string) string {
	for text := range strings.Lines(messages) {
		if strings.Contains(text, "error: ") {
			return strings.TrimSpace(text)
		}
	}
	return "the compiler stopped without naming an error"
}
