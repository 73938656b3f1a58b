package kernels

import "strings"

// A Scope says whether a kernel's name can stand for different kernels in different files.
type Scope int

const (
	// Shared is for a name that means the same type in every file.
	Shared Scope = iota
	// Undecided is for a name that does not tell: an operator may be static, and a
	// lambda outside any function may belong to an inline variable. The bitcode does tell.
	Undecided
	// Local is for a name that involves a static function or an anonymous namespace.
	Local
)

// A typeName is what the mangled name of a type shows about it.
type typeName struct {
	scope      Scope
	inFunction bool     // some part of it is declared in a function
	classes    []string // the named types among those parts, as mangled: "4Name"
}

// readType follows the grammar of the Itanium C++ ABI. A form that it does not know is Undecided.
func readType(mangled string) typeName {
	w := &walker{rest: mangled}
	if !w.typ() || w.rest != "" {
		w.raise(Undecided)
		// In place of the function's types, take every name that could be one.
		for _, rest := range strings.Split(w.rest, "E") {
			w.noteClass(rest)
		}
	}
	if strings.Contains(mangled, anonymousNamespace) || strings.Contains(mangled, "$_") {
		w.raise(Local)
	}
	return w.typeName
}

// A walker's methods each consume one production of the grammar, and report whether they could.
type walker struct {
	typeName
	rest         string
	depth        int
	inExpression bool
	inSignature  bool
}

const (
	anonymousNamespace = "12_GLOBAL__N_"

	maxDepth = 500
	digits   = "0123456789"
	base36   = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// The operators of expressions, by the number of their operands.
var (
	unary  = strings.Fields("pp_ mm_ pp mm ps ng ad de co nt sz az sp sZ nx te")
	binary = strings.Fields("pl mi ml dv rm an or eo aS pL mI mL dV rM aN oR eO ls rs lS rS eq ne lt gt le ge ss aa oo cm ix dt pt ds pm")
)

func (w *walker) raise(scope Scope) bool {
	w.scope = max(w.scope, scope)
	return true
}

func (w *walker) noteClass(text string) {
	if name, rest := sourceName(text); name != "" {
		w.classes = append(w.classes, text[:len(text)-len(rest)])
	}
}

// take consumes the first of the prefixes that is there.
func (w *walker) take(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(w.rest, prefix); ok {
			w.rest = rest
			return true
		}
	}
	return false
}

func (w *walker) at(set string) bool {
	return w.rest != "" && strings.IndexByte(set, w.rest[0]) >= 0
}

// through consumes any characters of a set, and then end.
func (w *walker) through(set, end string) bool {
	w.rest = strings.TrimLeft(w.rest, set)
	return w.take(end)
}

// list consumes items and the E that ends them.
func (w *walker) list(item func() bool) bool {
	for !w.take("E") {
		if !item() {
			return false
		}
	}
	return true
}

func (w *walker) nested(production func() bool) bool {
	w.depth++
	defer func() { w.depth-- }()
	return w.depth < maxDepth && production()
}

// signature consumes a part of a template's declaration, as opposed to the arguments of one instance.
func (w *walker) signature(production func() bool) bool {
	defer func(before bool) { w.inSignature = before }(w.inSignature)
	w.inSignature = true
	return production()
}

func (w *walker) identifier() bool {
	name, rest := sourceName(w.rest)
	w.rest = rest
	return name != ""
}

func (w *walker) typ() bool {
	return w.nested(func() bool {
		switch {
		case w.take("r", "V", "K", "P", "R", "O", "C", "Dp"):
			return w.typ()
		case w.take("Dn", "Da", "Dc", "Dh", "Di", "Ds", "Du", "DF16_", "DF16b"):
			return true
		case w.at("vwbcahstijlmxynofdegz"):
			w.rest = w.rest[1:]
			return true
		case w.take("A", "Dv"): // an array or a vector
			return (w.through(digits, "_") || w.expression() && w.take("_")) && w.typ()
		case w.take("F", "DoF"):
			return w.list(w.typ)
		case w.take("M"): // a pointer to a member
			class := w.typ()
			return class && w.typ()
		case !strings.HasPrefix(w.rest, "Ul") && !strings.HasPrefix(w.rest, "Ut") && w.take("U"): // an address space
			return w.identifier() && w.typ()
		}
		return w.name(false)
	})
}

func (w *walker) name(inFunction bool) bool {
	part := func() bool { return w.part(inFunction) && w.tagsAndArguments() }
	switch {
	case w.take("N"):
		w.rest = strings.TrimLeft(w.rest, "rVKRO")
		return w.list(part)
	case w.take("Z"): // a function, its parameters and something declared in it
		w.inFunction = true
		return w.nested(func() bool {
			if !w.name(false) || !w.signature(func() bool { return w.list(w.typ) }) {
				return false
			}
			w.noteClass(w.rest)
			return w.name(true) && w.discriminator()
		})
	}
	w.take("St")
	return part()
}

func (w *walker) part(inFunction bool) bool {
	unnamed := func() bool { return w.through(digits, "_") && (inFunction || w.raise(Undecided)) }
	switch {
	case w.take("St", "Sa", "Sb", "Ss", "Si", "So", "Sd", "M"):
		return true
	case w.take("S", "T"): // an earlier part, or a template's parameter
		return w.through(base36, "_")
	case w.take("Dt", "DT"):
		return w.list(w.expression)
	case w.take("C1", "C2", "D1", "D2", "cl", "ix", "aS", "pt"): // these can only be members
		return true
	case w.take(unary...) || w.take(binary...):
		return w.raise(Undecided)
	case w.take("Ul"):
		return w.list(w.typ) && unnamed()
	case w.take("Ut"):
		return unnamed()
	case w.take("L"): // a static function or variable. An external template's signature can mention one
		return w.identifier() && (w.inExpression && w.inSignature && w.raise(Undecided) || w.raise(Local))
	}
	return w.identifier()
}

func (w *walker) tagsAndArguments() bool {
	for w.take("B") {
		if !w.identifier() {
			return false
		}
	}
	return !w.take("I") || w.list(w.argument)
}

func (w *walker) argument() bool {
	switch {
	case w.take("J"): // a pack
		return w.nested(func() bool { return w.list(w.argument) })
	case w.take("Tn"): // the type of a parameter, before its value
		return w.signature(w.typ)
	case w.take("X"):
		return w.list(w.expression)
	case w.at("L"):
		return w.expression()
	}
	return w.typ()
}

// expression consumes what enable_if and decltype put into the signature of a template.
func (w *walker) expression() bool {
	defer func(before bool) { w.inExpression = before }(w.inExpression)
	w.inExpression = true
	unresolved := func() bool { return w.identifier() && w.tagsAndArguments() }
	return w.nested(func() bool {
		switch {
		case w.take("L_Z"): // a function or a variable
			return w.name(false) && w.signature(func() bool { return w.list(w.typ) })
		case w.take("L"): // a number
			return w.typ() && w.through("n"+digits+"abcdef", "E")
		case w.take("fp"): // a parameter of the function
			return w.through("rVK"+digits, "_")
		case w.take("srN"): // T::a::b
			return w.typ() && w.list(unresolved) && unresolved()
		case w.take("sr"): // a::b, or T::a
			return (w.at(digits) && w.list(unresolved) || w.typ()) && unresolved()
		case w.take("st", "at"): // the size or alignment of a type
			return w.typ()
		case w.take("sc", "cv"): // a cast
			return w.typ() && (w.take("_") && w.list(w.expression) || w.expression())
		case w.take("tl"): // T{...}
			return w.typ() && w.list(w.expression)
		case w.take("cl"):
			return w.list(w.expression)
		case w.take(unary...):
			return w.expression()
		case w.take(binary...):
			left := w.expression()
			return left && w.expression()
		}
		return w.at("T") && w.typ() || unresolved()
	})
}

func (w *walker) discriminator() bool {
	if w.take("__") {
		return w.through(digits, "_")
	}
	if len(w.rest) > 1 && w.rest[0] == '_' && strings.IndexByte(digits, w.rest[1]) >= 0 {
		w.rest = w.rest[2:]
	}
	return true
}

// sourceName reads a length-prefixed identifier.
func sourceName(text string) (name, rest string) {
	length, n := 0, 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' && length <= len(text) {
		length = length*10 + int(text[n]-'0')
		n++
	}
	if n+length > len(text) {
		return "", text
	}
	return text[n : n+length], text[n+length:]
}
