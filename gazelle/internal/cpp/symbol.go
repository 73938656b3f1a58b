package cpp

import "strings"

// Linkage says what a file does for a symbol.
type Linkage uint8

const (
	// Declared is a declaration that needs a definition from somewhere.
	Declared Linkage = iota
	// Defined is a definition that other files can link to.
	Defined
	// DefinedLocally is a static or inline definition. It is recorded only if
	// it has markers.
	DefinedLocally
)

// A Symbol is a function, a variable or an instantiated class, at namespace or
// class scope.
type Symbol struct {
	// Name is qualified by the innermost namespace or class; Outer holds the
	// scopes around that one.
	Name, Outer string
	// Markers are the macros in the declaration, such as SYCL_EXTERNAL, and the
	// word device_global, separated by spaces.
	Markers string
	Line    int32
	// Signature is a hash of the parameters' types, as they are spelled.
	Signature uint32
	// Arguments is a hash of the template arguments of an explicit instantiation
	// or specialization, which tells f<int> from f<float>. It is 0 otherwise.
	Arguments uint32
	Linkage   Linkage
	Variable  bool
	// ExternC says that the symbol is declared extern "C".
	ExternC bool
	// Qualified says that the name was written with "::", so that a using
	// directive may supply scopes that Outer lacks.
	Qualified bool
	// Template is set on templates, their specializations and instantiations;
	// Instance on explicit instantiations.
	Template, Instance bool
	// MayRepeat says that another file may define the symbol too: it is weak, a
	// constant, or under a condition that may not hold.
	MayRepeat bool
}

// FullName returns the name with all its scopes.
func (s *Symbol) FullName() string { return qualify(s.Outer, s.Name) }

// Word returns the name without any scope.
func (s *Symbol) Word() string { return s.Name[strings.LastIndexByte(s.Name, ':')+1:] }

// A signature hashes the types of a parameter list, token by token. It leaves
// out what two declarations of one function may differ in: the parameters'
// names, defaults, namespaces and outermost const.
type signature struct {
	hash uint32
	// pending is the last part so far of a type's qualified name.
	pending string
	angles  int
	// These are about the current parameter.
	typed, constant, defaulted bool
	// arguments says that the list holds a value, so it initializes a variable.
	arguments bool
}

func (g *signature) mix(text string) {
	const fnvPrime = 16777619
	for i := range len(text) {
		g.hash = (g.hash ^ uint32(text[i])) * fnvPrime
	}
}

func (g *signature) flush() {
	g.mix(g.pending)
	g.pending = ""
}

// take hashes the next token of the parameter list.
func (g *signature) take(t, previous token) {
	switch {
	case t.text == "," && g.angles == 0:
		g.flush()
		g.mix(",")
		g.typed, g.constant, g.defaulted = false, false, false
	case g.defaulted:
	case t.kind == tokIdentifier:
		g.word(t.text, previous.text == "::")
	case t.kind != tokPunctuator:
		g.arguments = g.arguments || !g.typed
		g.mix(t.text)
	case t.text == "=":
		g.defaulted = true
	case t.text == "<":
		g.flush()
		g.angles++
	case t.text == ">" || t.text == ">>":
		g.flush()
		g.angles = max(g.angles-len(t.text), 0)
	case t.text == "*" || t.text == "[" || t.text == "&" || t.text == "&&":
		g.flush()
		if g.constant {
			g.mix("const")
		}
		if g.constant = false; t.text == "[" {
			t.text = "*"
		}
		g.mix(t.text)
	}
}

func (g *signature) word(word string, qualified bool) {
	switch word {
	case "const":
		g.constant = true
	case "struct", "class", "enum", "union", "typename", "register", "restrict", "__restrict", "__restrict__":
	case "void":
		g.typed = true
	case "int":
		if !g.typed || g.angles > 0 {
			g.mix(word)
		}
		g.typed = true
	case "bool", "char", "short", "long", "float", "double", "signed", "unsigned":
		g.mix(word)
		g.typed = true
	default:
		if !qualified {
			g.flush()
		}
		if qualified || !g.typed || g.angles > 0 {
			g.pending, g.typed = word, true
		}
	}
}

// CountWords returns how often each identifier stands in a file's code and
// directives. It tells whether a declared name is ever used.
func CountWords(src string) map[string]int {
	counts := map[string]int{}
	for l := newLexer(src); ; {
		switch t, _ := l.next(); t.kind {
		case tokEnd:
			return counts
		case tokIdentifier:
			counts[t.text]++
		}
	}
}
