package pch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A survey fills an index from a header's files and from what the preprocessor makes of them.
type survey struct {
	*Index
	previous string // the last token
	origins  map[string]origin
	walked   set // the files that stay in the walk of lean.go
}

func newSurvey(x *Index) *survey {
	return &survey{Index: x, origins: map[string]origin{}, walked: set{}}
}

func (s *survey) run(c *plan.Compiler, options plan.Job) (err error) {
	s.Counter = -1
	if s.Digest, err = s.reread(c, options, s.visit); err != nil {
		return err
	}
	delete(s.Predefined, selector)
	delete(s.Predefined, kernelNames)
	for path, origin := range s.origins {
		if err := s.addFile(path, origin); err != nil {
			return err
		}
	}
	s.Found = s.found(options)
	return nil
}

func (s *survey) visit(l line) {
	name, isMacro := macroName(l.text)
	switch {
	case l.file.origin == commandLine:
		if strings.HasPrefix(l.text, "#define") {
			s.Predefined[name] = l.text
		} else if isMacro {
			delete(s.Predefined, name)
		}
	case l.file.parent == nil:
		if counter, err := strconv.Atoi(l.text); err == nil {
			s.Counter = counter
		}
	case l.enters:
		s.origins[l.file.path] = l.file.origin
	case isMacro:
		s.Macros[name] = l.text
	case !strings.HasPrefix(l.text, "#"):
		for token := range tokens(l.text) {
			s.addToken(token, l.file)
			if l.file.origin == user && (s.previous == "class" || s.previous == "struct") {
				s.Classes[token] = true
			}
			s.previous = token
		}
	}
}

func (s *survey) addToken(token string, in *file) {
	if token == "(" && isIdentifier(s.previous) {
		s.note(s.previous, called)
	} else if isIdentifier(token) {
		s.note(token, used)
	}
	if keepsInWalk(token, in) {
		s.walked[in.path] = true
	}
}

func (s *survey) note(name string, how use) {
	s.Names[name] = max(s.Names[name], how)
}

// addFile notes what a file says in all its branches, taken or not.
func (s *survey) addFile(path string, origin origin) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	s.Read[path] = false
	if origin == user && path != s.Source && s.Named != "" {
		s.Directories[filepath.Dir(path)] = true
	}
	var words []string
	for token := range tokens(spliced(data) + "\n") {
		if isIdentifier(token) && origin != standard {
			s.note(token, used)
		} else if isIdentifier(token) {
			s.note(token, skipped)
		}
		if token != "\n" {
			words = append(words, token)
			continue
		}
		if slices.Equal(words, []string{"#", "pragma", "once"}) {
			s.Read[path] = true
		} else if len(words) > 0 && words[0] == "#" {
			s.addSpellings(words)
		}
		words = words[:0]
	}
	return nil
}

// addSpellings notes all in a directive that could name a file, since macros can carry names to #include and __has_include.
func (s *survey) addSpellings(words []string) {
	opened := -1
	for i, word := range words {
		spelling := ""
		switch {
		case word == "<":
			opened = i
		case word == ">" && opened >= 0:
			spelling, opened = strings.Join(words[opened+1:i], ""), -1
		case len(word) > 2 && word[0] == '"':
			spelling = word[1 : len(word)-1]
		}
		if spelling != "" {
			s.Spellings[spelling] = true
		}
	}
}
