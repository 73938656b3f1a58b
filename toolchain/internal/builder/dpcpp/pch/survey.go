package pch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// Values in an index's tables.
const (
	once   = "once"   // a file has #pragma once
	used   = "used"   // a name is in code that is compiled, or anywhere in SYCL's or the user's files, so a macro of that name would matter
	called = "called" // a name is used before a parenthesis, so a function-like macro would matter too
)

// A survey fills an index from a header's files and from what the preprocessor makes of them.
type survey struct {
	*Index
	previous  string // the last token
	origins   map[string]origin
	launching table // the files that may hold the outermost function of a kernel
}

func newSurvey(x *Index) *survey {
	return &survey{Index: x, origins: map[string]origin{}, launching: table{}}
}

func (s *survey) run(c *plan.Compiler, options plan.Job) error {
	digest, err := s.reread(c, options, s.visit)
	if err != nil {
		return err
	}
	s.facts[digestFact] = digest
	delete(s.predefined, selector)
	delete(s.predefined, kernelNames)
	for path, origin := range s.origins {
		if err := s.addFile(path, origin); err != nil {
			return err
		}
	}
	s.facts[foundFact] = strings.Join(s.found(options), "\t")
	return nil
}

func (s *survey) visit(l line) {
	name, isMacro := macroName(l.text)
	switch {
	case l.file.origin == commandLine:
		if strings.HasPrefix(l.text, "#define") {
			s.predefined[name] = l.text
		} else if isMacro {
			delete(s.predefined, name)
		}
	case l.file.parent == nil:
		s.facts[counterFact] = l.text
	case l.enters:
		s.origins[l.file.path] = l.file.origin
	case isMacro:
		s.macros[name] = l.text
	case !strings.HasPrefix(l.text, "#"):
		addExternals(s.externals, l.text)
		if l.file.origin == user && strings.Contains(l.text, externalWord) {
			s.facts[externalFact] = "yes"
		}
		for token := range tokens(l.text) {
			s.addToken(token, l.file.path)
			if l.file.origin == user && (s.previous == "class" || s.previous == "struct") {
				s.classes[token] = ""
			}
			s.previous = token
		}
	}
}

func (s *survey) addToken(token, path string) {
	if token == "(" && isIdentifier(s.previous) {
		s.names[s.previous] = called
	} else if isIdentifier(token) {
		s.noteUse(token)
		if slices.Contains(launchWords, token) {
			s.launching[path] = ""
		}
	}
}

func (s *survey) noteUse(name string) {
	if s.names[name] == "" {
		s.names[name] = used
	}
}

// addFile notes what a file says in all its branches, taken or not.
func (s *survey) addFile(path string, origin origin) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	s.files[path] = ""
	if origin == user && path != s.facts[sourceFact] && s.Named() != "" {
		s.directories[filepath.Dir(path)], s.launching[path] = "", ""
		if mentionsAny(data, wholeGraphWords) {
			s.facts[specificFact] = "yes"
		}
	}
	var words []string
	for token := range tokens(spliced(data) + "\n") {
		if isIdentifier(token) && origin != standard {
			s.noteUse(token)
		} else if isIdentifier(token) && !has(s.names, token) {
			s.names[token] = ""
		}
		if token != "\n" {
			words = append(words, token)
			continue
		}
		if slices.Equal(words, []string{"#", "pragma", "once"}) {
			s.files[path] = once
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
		if spelling != "" && !strings.ContainsAny(spelling, "\t\n\f") {
			s.spellings[spelling] = ""
		}
	}
}
