package cpp

import "strings"

// This file finds the functions that are declared or defined at namespace and
// class scope. It knows no types and expands no macros: a function is a name
// before a parenthesis, in a statement that ends with ";" or a body.

// A position is the state of the search. Copies are independent.
type position struct {
	scope *scope // nil at global scope
	// skipped counts the open braces of bodies and initializers.
	skipped int
	stmt    statement
}

// A scope is a namespace, a class or an extern "C" block.
type scope struct {
	parent *scope
	// name is that of the innermost namespace or class that has one.
	name string
	// local says that nothing defined here can be linked to from elsewhere.
	local bool
}

// A statement is what has been seen since the last ";" or brace.
type statement struct {
	previous token
	// word is the last identifier, qualifier the one before its "::".
	word, qualifier string
	// name and owner are the word and qualifier of the function, if any.
	name, owner string
	// markers are the macros that precede the name.
	markers []string
	// keyword is "namespace", "class", "enum" or "extern", if that came
	// after any parameters; tag is the name that followed.
	keyword, tag   string
	parens, angles int
	local          bool // static or inline
	// settled says that the rest cannot hold the name: it is a base clause,
	// a return type, member initializers or a value.
	settled, assigned bool
}

// code takes the next token that is not part of a directive.
func (p *parser) code(t token) {
	at, s := &p.at, &p.at.stmt
	switch {
	case at.skipped > 0:
		switch t.text {
		case "{":
			at.skipped++
		case "}":
			at.skipped--
		}
		return
	case t.text == "{":
		p.openBrace()
		return
	case t.text == "}":
		if at.scope != nil {
			at.scope = at.scope.parent
		}
		*s = statement{}
		return
	case t.text == ";":
		p.function(Declared)
		*s = statement{}
		return
	case t.text == "(" || t.text == "[":
		if t.text == "(" && s.parens == 0 && s.angles == 0 {
			p.openParameters()
		}
		s.parens++
	case t.text == ")" || t.text == "]":
		s.parens = max(s.parens-1, 0)
	case s.parens > 0 || s.settled:
	case t.kind == tokIdentifier:
		s.identifier(t.text)
	case s.word == "operator":
	default:
		s.punctuator(t)
	}
	s.previous = t
}

func (s *statement) identifier(word string) {
	if s.angles > 0 || s.word == "operator" && s.name == "" {
		return
	}
	switch word {
	case "namespace":
		*s = statement{keyword: word}
		return
	case "class", "struct", "union", "enum":
		if s.keyword != "enum" {
			s.keyword, s.name = word, ""
		}
		return
	case "static", "inline", "constexpr", "typedef", "using":
		s.local = true
	case "final":
		return
	}
	if s.previous.text != "::" && s.previous.text != "~" {
		s.qualifier = ""
	}
	s.word, s.tag = word, word
	const maxMarkers = 8
	if isMacroName(word) && len(s.markers) < maxMarkers {
		s.markers = append(s.markers[:len(s.markers):len(s.markers)], word)
	}
}

func (s *statement) punctuator(t token) {
	switch {
	case t.text == "<":
		s.angles++
	case t.text == ">" || t.text == ">>":
		s.angles = max(s.angles-len(t.text), 0)
	case s.angles > 0:
	case t.kind == tokString && s.word == "extern":
		s.keyword = "extern"
	case t.text == "::":
		s.qualifier = s.word
	case t.text == "=":
		s.settled, s.assigned = true, true
	case t.text == ":" && (s.word == "public" || s.word == "protected" || s.word == "private"):
		*s = statement{}
	case t.text == ":" || t.text == "->" || t.text == ",":
		s.settled = true
	}
}

// openParameters takes the word before a parenthesis for the function's name.
// A later one replaces it, since the first may have been a macro call.
func (p *parser) openParameters() {
	s := &p.at.stmt
	if testCaseMacros[s.previous.text] {
		p.add(item{op: opTestCase})
	} else if s.previous.text == "BENCHMARK_MAIN" { // Google Benchmark
		p.add(item{op: opMain})
	}
	named := s.previous.text == s.word || s.previous.text == ">" || s.word == "operator"
	if s.settled || !named || notFunctionNames[s.word] || s.name != "" && isMacroName(s.word) {
		return
	}
	s.name, s.owner, s.keyword = s.word, s.qualifier, ""
}

func (p *parser) openBrace() {
	at, s := &p.at, &p.at.stmt
	if s.parens > 0 || s.assigned {
		at.skipped++
		return
	}
	inner := scope{parent: at.scope}
	if at.scope != nil {
		inner.name, inner.local = at.scope.name, at.scope.local
	}
	switch {
	case s.keyword == "extern" && s.previous.kind == tokString:
		at.scope = &inner
	case s.keyword == "namespace" && s.tag != "":
		inner.name = s.tag
		at.scope = &inner
	case s.keyword == "namespace":
		inner.local = true
		at.scope = &inner
	case s.keyword == "class" || s.keyword == "struct" || s.keyword == "union":
		inner.name, inner.local = s.tag, true
		at.scope = &inner
	default:
		p.function(Defined)
		at.skipped++
	}
	*s = statement{}
}

// function records the function of the statement that has just ended.
func (p *parser) function(linkage Linkage) {
	s, in := &p.at.stmt, p.at.scope
	if s.name == "" || isMacroName(s.name) {
		return
	}
	if in == nil {
		in = &scope{}
	}
	owner := s.owner
	if owner == "" {
		owner = in.name
	}
	name := s.name
	if owner != "" {
		name = owner + "::" + name
	}
	if linkage == Defined && (s.local || in.local) {
		linkage = DefinedLocally
	}
	switch {
	case name == "main":
		if linkage == Defined {
			p.add(item{op: opMain})
		}
	case linkage != DefinedLocally || len(s.markers) > 0:
		p.add(item{op: opFunction, name: name, linkage: linkage, text: strings.Join(s.markers, " ")})
	}
}

// isMacroName reports whether a word is spelled as macros are.
func isMacroName(word string) bool {
	return len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return r >= 'a' })
}

var notFunctionNames = set("",
	"__asm__", "__attribute__", "__declspec", "_Pragma", "alignas", "asm", "decltype", "explicit",
	"noexcept", "requires", "sizeof", "static_assert", "throw", "catch",
	"auto", "bool", "char", "double", "float", "int", "long", "void",
)

// testCaseMacros start a test in GoogleTest, Catch2 or doctest.
var testCaseMacros = set(
	"TEST", "TEST_F", "TEST_P", "TYPED_TEST", "GTEST_TEST",
	"INSTANTIATE_TEST_SUITE_P", "INSTANTIATE_TYPED_TEST_SUITE_P",
	"TEST_CASE", "TEST_CASE_METHOD", "SCENARIO", "SCENARIO_METHOD", "CATCH_TEST_CASE",
	"TEMPLATE_TEST_CASE", "TEMPLATE_TEST_CASE_SIG", "TEMPLATE_TEST_CASE_METHOD",
	"TEMPLATE_LIST_TEST_CASE", "TEMPLATE_PRODUCT_TEST_CASE",
	"TEST_CASE_FIXTURE", "TEST_CASE_TEMPLATE", "TEST_SUITE", "DOCTEST_TEST_CASE",
)

func set(words ...string) map[string]bool {
	s := make(map[string]bool, len(words))
	for _, w := range words {
		s[w] = true
	}
	return s
}
