package cpp

import "strings"

// This file finds the symbols that are declared or defined at namespace and
// class scope. It knows no types and expands no macros: a function is a name
// before a parenthesis, in a statement that ends with ";" or a body, and a
// variable is the last of several words.

// A position is the state of the search for symbols. It is copied at each
// #if, so that every branch starts from the same one.
type position struct {
	scope *scope // nil at global scope
	// skipped counts the open braces of bodies and initializers.
	skipped int
	stmt    statement
}

// A scope is a namespace, a class or an extern "C" block.
type scope struct {
	parent *scope
	// path holds the names of the namespaces and classes, as in a::b.
	path  string
	class bool
	// anonymous says that nothing here can be linked to from elsewhere.
	anonymous bool
	externC   bool
}

// A statement is what has been seen since the last ";" or brace.
type statement struct {
	previous token
	// word is the last identifier, and qualifier the scopes written before it.
	word, qualifier string
	// name and owner are the word and qualifier of the function, if any.
	name, owner string
	// operator holds the signs after the word "operator".
	operator string
	// markers are the macros that precede the name.
	markers []string
	// keyword is "namespace", "class", "enum" or "extern", if that came
	// after any parameters; tag is the name that followed.
	keyword, tag          string
	parens, angles, words int
	signature             signature
	inParameters          bool
	// arguments hashes what stands between < and > outside the parameters.
	arguments signature
	// specialization says that the statement starts with "template <>".
	specialization, externC bool

	static, inline, constant, extern, friend, alias, weak, template, instance bool
	// settled says that the rest cannot hold the name: it is a base clause,
	// a return type, member initializers or a value.
	settled, assigned bool
	// calls says that the value has a parenthesis.
	calls bool
}

// code takes the next token that is not part of a directive.
func (p *parser) code(t token) {
	at, s := &p.at, &p.at.stmt
	if (s.instance || s.specialization) && s.angles > 0 && at.skipped == 0 {
		s.arguments.mix(t.text)
	}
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
		p.endDeclarator(false)
		*s = statement{}
		return
	case t.text == "(" || t.text == "[":
		if s.inParameters && s.parens == 1 {
			s.signature.take(t, s.previous)
		} else if t.text == "(" && s.parens == 0 && s.angles == 0 {
			p.openParameters()
		}
		s.parens++
	case t.text == ")" || t.text == "]":
		s.parens = max(s.parens-1, 0)
		s.inParameters = s.inParameters && s.parens > 0
	case s.inParameters && s.parens == 1:
		s.signature.take(t, s.previous)
	case s.parens > 0:
		s.weak = s.weak || t.text == "weak" || t.text == "__weak__"
	case s.settled:
	case t.kind == tokIdentifier:
		s.identifier(t.text)
	case s.word == "operator" && s.name == "":
		if len(s.operator) < len("<=>") {
			s.operator += t.text
		}
	case t.text == "," && s.angles == 0 && s.name == "" && s.keyword == "":
		p.endDeclarator(false)
	default:
		s.punctuator(t)
	}
	s.previous = t
}

// identifier takes a word outside parentheses: a keyword, a type or a name.
func (s *statement) identifier(word string) {
	if s.angles > 0 || s.word == "operator" && s.name == "" {
		return
	}
	s.instance = s.instance || s.previous.text == "template" && s.words == 0
	switch word {
	case "namespace":
		*s = statement{keyword: word, inline: s.previous.text == "inline", alias: s.alias}
		return
	case "class", "struct", "union", "enum":
		if s.keyword != "enum" {
			s.keyword, s.name = word, ""
		}
		return
	case "final":
		return
	case "const":
		if s.constant = true; s.name != "" {
			s.signature.mix(word)
		}
	case "static":
		s.static = true
	case "inline", "constexpr", "consteval":
		s.inline = true
	case "typedef", "using", "concept":
		s.alias = true
	case "extern":
		s.extern = true
	case "friend":
		s.friend = true
	case "template":
		s.template = true
	default:
		if s.previous.text != "::" {
			s.words++
		}
	}
	if s.previous.text == "~" {
		word = "~" + word
	} else if s.previous.text != "::" {
		s.qualifier = ""
	}
	s.word, s.tag = word, word
	const maxMarkers = 8
	if (isMacroName(word) || word == DeviceGlobal) && len(s.markers) < maxMarkers {
		s.markers = append(s.markers[:len(s.markers):len(s.markers)], word)
	}
}

// DeviceGlobal is the marker of a variable that lives on the device.
const DeviceGlobal = "device_global"

func (s *statement) punctuator(t token) {
	switch {
	case t.text == "<":
		s.angles++
	case t.text == ">" || t.text == ">>":
		s.angles = max(s.angles-len(t.text), 0)
		s.specialization = s.specialization || s.template && s.words == 0 && s.previous.text == "<"
	case s.angles > 0:
	case t.kind == tokString && s.word == "extern":
		s.keyword, s.externC = "extern", true
	case t.text == "::":
		s.qualifier = qualify(s.qualifier, s.word)
	case t.text == "=":
		s.settled, s.assigned = true, true
	case t.text == ":" && (s.word == "public" || s.word == "protected" || s.word == "private"):
		*s = statement{}
	case t.text == ":" || t.text == "->" || t.text == ",":
		s.settled = true
	}
}

// qualify joins a scope and a name. It cuts off scopes nested beyond reason,
// which would take quadratic time.
func qualify(scope, name string) string {
	const maxLength = 1024
	if scope == "" || name == "" {
		return scope + name
	} else if len(scope) > maxLength {
		return name
	}
	return scope + "::" + name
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
	s.calls = s.assigned
	if s.words == 1 && !s.settled && isMacroName(s.word) && (p.at.scope == nil || !p.at.scope.class) {
		p.outline.HasEffects = true
	}
	named := s.previous.kind == tokIdentifier || s.previous.text == ">" || s.word == "operator"
	if s.settled || !named || notFunctionNames[s.word] || s.name != "" && isMacroName(s.word) {
		return
	}
	s.name, s.owner, s.keyword = s.word+s.operator, s.qualifier, ""
	s.signature, s.inParameters = signature{}, true
}

// openBrace enters a namespace, a class or an extern "C" block. Any other
// brace starts a body or an initializer, which is skipped.
func (p *parser) openBrace() {
	at, s := &p.at, &p.at.stmt
	if s.parens > 0 || s.assigned {
		at.skipped++
		return
	}
	inner := scope{parent: at.scope, externC: s.externC}
	if at.scope != nil {
		inner.path, inner.anonymous = at.scope.path, at.scope.anonymous
	}
	enter := func(name string) {
		entered := inner
		entered.path = strings.Clone(qualify(inner.path, name))
		at.scope = &entered
	}
	switch {
	case s.keyword == "extern" && s.previous.kind == tokString, s.keyword == "namespace" && s.inline:
		enter("")
	case s.keyword == "namespace":
		inner.anonymous = inner.anonymous || s.tag == ""
		enter(qualify(s.qualifier, s.tag))
	case s.keyword == "class" || s.keyword == "struct" || s.keyword == "union":
		inner.class = true
		enter(qualify(s.qualifier, s.tag))
	default:
		p.endDeclarator(true)
		at.skipped++
	}
	*s = statement{}
}

// endDeclarator records the symbol of a declarator that has just ended, with a
// brace or without.
func (p *parser) endDeclarator(brace bool) {
	s, in := &p.at.stmt, p.at.scope
	if in != nil && s.friend {
		in = in.parent
	}
	if in == nil {
		in = &scope{}
	}
	s.signature.flush()
	sym := Symbol{Signature: s.signature.hash, Template: s.template, Instance: s.instance, MayRepeat: s.weak, ExternC: s.externC || in.externC}
	if s.instance || s.specialization {
		sym.Arguments = s.arguments.hash | 1
	}
	name, owner := s.name, s.owner
	if name == "" {
		name, owner = s.word, s.qualifier
	}
	isVariable := s.name == "" || s.signature.arguments
	isLocal := in.anonymous || s.static && !in.class
	var defines bool
	switch {
	case s.alias || name == "":
		return
	case s.instance:
		defines = !s.extern
	case !isVariable && s.assigned && owner == "":
		return // It is deleted, defaulted or pure.
	case !isVariable:
		defines = brace || s.assigned
	case s.words < 2 || s.keyword != "" && (!s.extern || s.keyword == "enum") || in.class && !s.static:
		return
	default:
		defines = brace || s.assigned || s.name != "" || !s.extern && !in.class
		sym.Variable, sym.Signature, sym.MayRepeat = true, 0, s.weak || s.constant && !s.extern
		isPlainConstant := (s.constant || s.inline) && !s.calls && s.name == ""
		p.outline.HasEffects = p.outline.HasEffects || defines && !in.class && !isPlainConstant
	}
	switch {
	case !defines && isLocal:
		// This may be an object, with variables for arguments.
		p.outline.HasEffects = p.outline.HasEffects || !in.class
		return
	case defines && (isLocal || s.inline || in.class || s.friend):
		sym.Linkage = DefinedLocally
	case defines:
		sym.Linkage = Defined
	}
	if name == "main" && owner == "" && in.path == "" {
		if sym.Linkage == Defined && !isVariable {
			p.add(item{op: opMain})
		}
		return
	}
	if isMacroName(name) || sym.Linkage == DefinedLocally && (len(s.markers) == 0 || isVariable) {
		return
	}
	innermost := qualify(in.path, strings.Clone(owner))
	if i := strings.LastIndex(innermost, "::"); i >= 0 {
		sym.Outer, innermost = innermost[:i], innermost[i+2:]
	}
	if sym.Name = qualify(innermost, name); innermost == "" {
		sym.Name = strings.Clone(name)
	}
	sym.Markers, sym.Qualified = strings.Clone(strings.Join(s.markers, " ")), owner != ""
	p.addSymbol(sym)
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
