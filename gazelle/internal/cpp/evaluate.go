package cpp

import (
	"maps"
	"slices"
	"strings"
)

// Truth is an answer that may depend on something unknown.
type Truth uint8

// The truth values, in an order in which min is "and" and max is "or".
const (
	No Truth = iota
	Maybe
	Yes
)

func (t Truth) not() Truth { return Yes - t }

// A Macro is what is known of a macro.
type Macro struct {
	Name, Body string
	Defined    Truth
	// Opaque says that Body is not usable: the macro has parameters, or
	// several bodies.
	Opaque bool
}

// ParseDefine parses the operand of -D.
func ParseDefine(define string) Macro {
	name, body, hasBody := strings.Cut(define, "=")
	if !hasBody {
		body = "1"
	}
	name, _, hasParameters := strings.Cut(name, "(")
	return Macro{Name: name, Body: body, Defined: Yes, Opaque: hasParameters}
}

// Or returns what is known if the macro may be either m or other.
func (m Macro) Or(other Macro) Macro {
	switch {
	case m.Defined == No && other.Defined == No:
		return m
	case m.Defined == No:
		other.Defined = Maybe
		return other
	case other.Defined == No:
		m.Defined = Maybe
		return m
	}
	m.Defined = min(m.Defined, other.Defined)
	m.Opaque = m.Opaque || other.Opaque || m.Body != other.Body
	return m
}

// An Environment is what a file is evaluated in.
type Environment struct {
	Passes Passes
	// Macros are defined before the file starts. Later ones win.
	Macros []Macro
	// Lookup gives further macros that are defined before the file starts. It
	// may be nil.
	Lookup func(name string) (Macro, bool)
	// HasInclude answers __has_include. If nil, the answer is Maybe.
	HasInclude func(name string, angled bool, pass Passes) Truth
}

// An Include is an #include that is live in some pass.
type Include struct {
	// Name is the header, or with Computed the macro that should name it.
	Name   string
	Line   int
	Passes Passes
	// Doubtful says that no pass surely reaches it, because a condition around it is unknown.
	Doubtful bool
	Angled   bool
	// Computed says that the header's name could not be worked out.
	Computed bool
	// Optional says that the file asks __has_include for this header.
	Optional bool
}

// String returns the operand as it is written.
func (i Include) String() string {
	switch {
	case i.Computed:
		return i.Name
	case i.Angled:
		return "<" + i.Name + ">"
	}
	return `"` + i.Name + `"`
}

// Facts are the parts of a file that are live in some pass.
type Facts struct {
	Includes []Include
	// Inactive are the includes that are live in no pass, and the headers that
	// only __has_include names.
	Inactive []Include
	Symbols  []*Symbol
	Defines  []Macro
	// ErrorLine is the line of an #error that every pass reaches, or 0.
	ErrorLine int
	// NamesSYCL is true if the code has "sycl::"; Launches, if it seems to
	// launch a kernel.
	NamesSYCL, Launches bool
	// Main is true if the file defines main, or has a test framework do so.
	Main bool
	// TestCases is true if the file uses a macro that starts a test.
	TestCases bool
	// OpenMP is Yes if the file has a "#pragma omp" that is surely reached, and Maybe
	// if it has only others, such as those under "#ifdef _OPENMP".
	OpenMP Truth
	// Undefined lists macros that were taken to be undefined, if defining
	// them could make more of the file live.
	Undefined []string
}

// mainMacros make a test framework's header define main.
var mainMacros = set("CATCH_CONFIG_MAIN", "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN")

// Evaluate runs the file's conditional directives in each pass. A branch whose
// condition cannot be decided is live, and so are those after it.
func (o *Outline) Evaluate(env Environment) Facts {
	e := evaluator{outline: o, env: env, macros: map[string]Macro{}, live: make([]Passes, len(o.items)), sure: make([]Passes, len(o.items))}
	for remaining := env.Passes; remaining != 0; remaining &^= e.pass {
		e.pass = remaining & -remaining
		e.run()
		if !e.passMatters {
			for i, live := range e.live {
				if live != 0 {
					e.live[i] = env.Passes
				}
				if e.sure[i] != 0 {
					e.sure[i] = env.Passes
				}
			}
			break
		}
	}
	return e.facts()
}

type evaluator struct {
	outline *Outline
	env     Environment

	// These last for all passes.
	live, sure  []Passes         // by item: where it may be reached, and where it is
	computed    map[int][]string // header names by item, for #include MACRO
	probed      map[string]bool  // operands of __has_include
	included    map[string]bool  // operands of #include, made on demand
	undefined   []string
	passMatters bool

	// These belong to one pass.
	pass   Passes
	macros map[string]Macro
}

// A branch is the state of an open #if group.
type branch struct {
	outer Truth // whether the group is reached
	taken Truth // whether an earlier branch was chosen
}

// run goes through the outline for one pass, and notes which items that pass reaches.
func (e *evaluator) run() {
	clear(e.macros)
	for _, m := range e.env.Macros {
		e.macros[m.Name] = m
	}
	var groups []branch
	live := Yes
	for i, it := range e.outline.items {
		switch it.op {
		case opIf:
			groups = append(groups, branch{outer: live})
			fallthrough
		case opElif, opElse:
			g := &groups[len(groups)-1]
			live = min(g.outer, g.taken.not())
			condition := Yes
			if it.op != opElse && live != No {
				condition = e.condition(it.text)
			}
			live, g.taken = min(live, condition), max(g.taken, condition)
		case opEndif:
			live, groups = groups[len(groups)-1].outer, groups[:len(groups)-1]
		default:
			if live == Yes {
				e.sure[i] |= e.pass
			}
			if live != No {
				e.live[i] |= e.pass
				e.apply(i, it, live)
			}
		}
	}
}

// apply carries out a live item.
func (e *evaluator) apply(index int, it item, live Truth) {
	switch it.op {
	case opDefine, opUndef:
		m := Macro{Name: it.name}
		if it.op == opDefine {
			m = it.macro()
		}
		if live == Maybe {
			m = m.Or(e.macro(it.name))
		}
		e.macros[it.name] = m
	case opInclude:
		if isHeaderName(it.name) {
			return
		}
		if name := e.computedInclude(it.name); !slices.Contains(e.computed[index], name) {
			if e.computed == nil {
				e.computed = map[int][]string{}
			}
			e.computed[index] = append(e.computed[index], name)
		}
	}
}

func (it item) macro() Macro {
	return Macro{Name: it.name, Body: it.text, Defined: Yes, Opaque: it.parameters}
}

// macro returns what is known of a macro at the current place.
func (e *evaluator) macro(name string) Macro {
	m, known := e.macros[name]
	if known || name == "" {
		return m
	}
	if e.env.Lookup != nil {
		if m, known = e.env.Lookup(name); known {
			return m
		}
	}
	m = Macro{Name: name}
	b, known := lookupBuiltin(name)
	if !known {
		e.undefined = append(e.undefined, name)
		return m
	}
	e.passMatters, m.Opaque = true, true
	switch {
	case b.always&e.pass != 0:
		m.Defined = Yes
	case b.sometimes&e.pass != 0:
		m.Defined = Maybe
	}
	return m
}

// computedInclude follows object-like macros to a header name. Failing that,
// it returns its argument.
func (e *evaluator) computedInclude(operand string) string {
	name := operand
	for range MaxNesting {
		m := e.macro(name)
		if m.Defined == No || m.Opaque {
			break
		}
		if name = m.Body; isHeaderName(name) {
			return name
		}
	}
	return operand
}

// hasInclude answers __has_include for a header with its quotes or angle brackets.
func (e *evaluator) hasInclude(header string) Truth {
	if e.probed == nil {
		e.probed, e.included = map[string]bool{}, map[string]bool{}
		for _, it := range e.outline.items {
			if it.op == opInclude && isHeaderName(it.name) {
				e.included[unquote(it.name)] = true
			}
		}
	}
	name := unquote(header)
	e.probed[name], e.passMatters = true, true
	if e.env.HasInclude == nil {
		return Maybe
	}
	answer := e.env.HasInclude(name, header[0] == '<', e.pass)
	if !e.included[name] {
		// Nothing will add the header's library to the build.
		return min(answer, Maybe)
	}
	return answer
}

// facts collects the items that some pass has reached.
func (e *evaluator) facts() Facts {
	var f Facts
	incomplete, symbols := false, e.outline.symbols
	f.Symbols = make([]*Symbol, 0, len(symbols))
	for i, it := range e.outline.items {
		if it.op <= opEndif {
			continue
		}
		var own []Symbol
		if it.op == opSymbols {
			own, symbols = symbols[:it.line], symbols[it.line:]
		}
		if it.op == opOpenMP && e.sure[i] != 0 {
			f.OpenMP = Yes
		} else if it.op == opOpenMP {
			f.OpenMP = max(f.OpenMP, Maybe)
		}
		if e.live[i] == 0 {
			if incomplete = true; it.op == opInclude && isHeaderName(it.name) {
				f.Inactive = append(f.Inactive, Include{Name: unquote(it.name), Line: int(it.line), Angled: it.name[0] == '<'})
			}
			continue
		}
		always := e.sure[i] == e.env.Passes
		switch it.op {
		case opDefine:
			f.Defines = append(f.Defines, it.macro())
			f.Main = f.Main || mainMacros[it.name]
		case opInclude:
			operands := e.computed[i]
			if operands == nil {
				operands = []string{it.name}
			}
			for _, operand := range operands {
				inc := Include{Name: operand, Line: int(it.line), Passes: e.live[i], Doubtful: e.sure[i] == 0, Computed: true}
				if isHeaderName(operand) {
					inc.Name, inc.Angled, inc.Computed = unquote(operand), operand[0] == '<', false
					inc.Optional = e.probed[inc.Name]
				}
				incomplete = incomplete || inc.Computed
				f.Includes = append(f.Includes, inc)
			}
		case opSymbols:
			for j := range own {
				sym := &own[j]
				if !always {
					conditional := *sym
					conditional.MayRepeat, sym = true, &conditional
				}
				f.Symbols = append(f.Symbols, sym)
			}
		case opError:
			if always && f.ErrorLine == 0 {
				f.ErrorLine, incomplete = int(it.line), true
			}
		case opNamesSYCL:
			f.NamesSYCL = true
		case opKernel:
			f.Launches = true
		case opMain:
			f.Main = true
		case opTestCase:
			f.TestCases = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.probed)) {
		if !e.included[name] {
			f.Inactive = append(f.Inactive, Include{Name: name, Optional: true})
		}
	}
	if incomplete {
		slices.Sort(e.undefined)
		f.Undefined = slices.Compact(e.undefined)
	}
	return f
}

func isHeaderName(s string) bool {
	return len(s) > 2 && (s[0] == '<' && strings.IndexByte(s, '>') == len(s)-1 ||
		s[0] == '"' && strings.IndexByte(s[1:], '"') == len(s)-2)
}

func unquote(header string) string { return header[1 : len(header)-1] }
