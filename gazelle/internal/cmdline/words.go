package cmdline

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// Split divides a command into words as a POSIX shell does, but expands nothing.
func Split(command string) (words []string, err error) {
	var word []byte
	var quote byte
	started := false
	for i := 0; i < len(command); i++ {
		c := command[i]
		switch {
		case c == '\\' && i+1 < len(command) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`\n", command[i+1]) >= 0):
			if i++; command[i] == '\n' {
				continue
			}
			word = append(word, command[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if started {
				words, word, started = append(words, string(word)), word[:0], false
			}
			continue
		default:
			word = append(word, c)
		}
		started = true
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if started {
		words = append(words, string(word))
	}
	return words, nil
}

// ExpandResponseFiles replaces each @FILE with the file's words. The compiler runs in dir.
func ExpandResponseFiles(args []string, dir string) ([]string, error) {
	return expandResponseFiles(args, dir, 0)
}

func expandResponseFiles(args []string, dir string, depth int) (expanded []string, err error) {
	const maxDepth = 8
	for _, arg := range args {
		name, ok := strings.CutPrefix(arg, "@")
		if !ok {
			expanded = append(expanded, arg)
			continue
		} else if strings.HasSuffix(name, ".modmap") {
			continue // CMake writes it during the build, for C++20 modules.
		} else if depth == maxDepth {
			return nil, fmt.Errorf("the response file %s is nested more than %d deep", name, maxDepth)
		}
		text, err := os.ReadFile(Absolute(dir, name))
		if err != nil {
			return nil, fmt.Errorf("cannot read the response file %s: %w", name, errors.Unwrap(err))
		}
		words, err := Split(strings.TrimPrefix(string(text), "\xef\xbb\xbf"))
		if err != nil {
			return nil, fmt.Errorf("in the response file %s, %w", name, err)
		}
		if words, err = expandResponseFiles(words, dir, depth+1); err != nil {
			return nil, err
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}
