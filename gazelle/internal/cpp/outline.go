// Package cpp reads from C and C++ text what a build file needs to know.
//
// Parse reduces a file to an Outline, which depends on nothing but its bytes.
// Outline.Evaluate then runs the conditional directives, once for each pass
// of the compiler, and returns the Facts that hold in any of them. Text is live
// in a pass if the conditions around it may be true there.
//
// Package scan and import-cmake call it for each file.
package cpp

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Limits on what is read. Real files stay far below them.
const (
	// maxFileSize is the size in bytes of the largest file that ReadFile reads.
	maxFileSize = 32 << 20
	// MaxNesting bounds the depth of #if groups, and of the parentheses and
	// macros in one condition.
	MaxNesting = 1000

	// maxExpansion bounds the tokens that macros may add to one condition.
	maxExpansion = 10000
	// maxHeaderName is the longest path that Linux opens.
	maxHeaderName = 4096
	// sniffSize is how much of a file is searched for signs of binary data.
	sniffSize = 8 << 10
)

// An Error says why a file cannot be read as C or C++.
type Error struct {
	Line   int // 0 if the file as a whole is at fault
	Reason string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Reason
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Reason)
}

// An Outline holds a file's directives and declarations, in order. It keeps
// no reference to the text.
type Outline struct {
	// HasEffects says that the file defines an object or calls a macro outside
	// any function, so it may do things that none of its symbols shows.
	HasEffects bool

	items   []item
	symbols []Symbol
	// hasTokens and hasStatements are about the text outside directives.
	hasTokens, hasStatements bool
}

// HasStatements reports whether the file has code that could declare anything.
func (o *Outline) HasStatements() bool { return o.hasStatements }

// IsProse reports whether the file has text, but none that could be C or C++
// by itself, as in a placeholder that says "to do".
func (o *Outline) IsProse() bool { return o.hasTokens && !o.hasStatements && len(o.items) == 0 }

type operation uint8

const (
	opIf operation = iota
	opElif
	opElse
	opEndif
	opDefine
	opUndef
	opInclude
	opSymbols
	opMain
	opTestCase
	opError
	opNamesSYCL
	opKernel
	opOpenMP
)

// An item is one entry of an Outline: a directive, a run of symbols, or a sign such as a kernel launch.
type item struct {
	op operation
	// parameters is set on the definition of a function-like macro.
	parameters bool
	// line is where the item stands. For opSymbols it is how many of the
	// outline's symbols the item stands for.
	line int32
	// name is a macro, or the operand of #include.
	name string
	// text is a condition, or the body of a macro.
	text string
}

// ReadFile returns the text of a file for Parse. It refuses a huge file, and one
// that is not regular, since opening a named pipe would wait for a writer.
func ReadFile(name string) (string, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return "", fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	text, err := os.ReadFile(name)
	return string(text), err
}

// Parse outlines a file. A failure is an *Error.
func Parse(src string) (*Outline, error) {
	if strings.HasPrefix(src, "\xff\xfe") || strings.HasPrefix(src, "\xfe\xff") {
		return nil, &Error{Reason: "it is UTF-16 or UTF-32, which compilers do not read; save it as UTF-8"}
	}
	if i := strings.IndexByte(src[:min(len(src), sniffSize)], 0); i >= 0 {
		return nil, &Error{Line: 1 + strings.Count(src[:i], "\n"), Reason: "it holds binary data (a NUL byte)"}
	}
	var o Outline
	p := parser{lexer: newLexer(src), outline: &o}
	for {
		t, first := p.next()
		if t.kind == tokEnd {
			break
		}
		if first && (t.text == "#" || t.text == "%:") {
			p.directive()
			continue
		}
		if t.text == "_Pragma" {
			operand := lexer{src: p.src[p.pos:]}
			operand.nextOnLine() // the parenthesis
			p.pragma(&lexer{src: strings.Trim(operand.nextOnLine().text, `"`)})
		}
		p.noteSYCL(t.text)
		p.code(t)
		o.hasTokens, o.hasStatements = true, o.hasStatements || t.text == ";" || t.text == "{" || t.text == "("
	}
	if p.err != nil {
		return nil, p.err
	}
	if n := len(p.groups); n > 0 {
		return nil, &Error{Line: p.groups[n-1].line, Reason: "#if has no #endif"}
	}
	o.items, o.symbols = p.items, slices.Clone(o.symbols)
	return &o, nil
}

type parser struct {
	*lexer
	outline *Outline
	items   []item
	at      position
	groups  []openGroup
	// previous is the last token of code.
	previous string
	// namesSYCL and launches say that the current branch has such an item.
	namesSYCL, launches bool
}

// An openGroup is an #if whose #endif is still to come.
//
// Branches are alternatives, and often each opens the same brace. So every
// branch is parsed from the position before the group, and parsing goes on
// from where the first branch other than "#if 0" ended.
type openGroup struct {
	line          int
	before, after position
	// settled says that after is final; disabled, that this branch is "#if 0".
	settled, disabled bool
}

func (p *parser) add(it item) {
	it.line = int32(p.currentLine())
	it.name, it.text = strings.Clone(it.name), strings.Clone(it.text)
	p.items = append(p.items, it)
	if it.op <= opEndif {
		p.namesSYCL, p.launches = false, false
	}
}

func (p *parser) addSymbol(sym Symbol) {
	if n := len(p.items); n == 0 || p.items[n-1].op != opSymbols {
		p.items = append(p.items, item{op: opSymbols})
	}
	p.items[len(p.items)-1].line++
	sym.Line = int32(p.currentLine())
	p.outline.symbols = append(p.outline.symbols, sym)
}

// noteSYCL looks for "sycl::" or "using namespace sycl", and for the launch of a kernel, in any code.
func (p *parser) noteSYCL(text string) {
	switch text {
	case "::", ";":
		if p.previous == "sycl" && !p.namesSYCL {
			p.add(item{op: opNamesSYCL})
			p.namesSYCL = true
		}
	case "parallel_for", "single_task", "parallel_for_work_group":
		if (p.previous == "." || p.previous == "->" || p.previous == "template") && !p.launches {
			p.add(item{op: opKernel})
			p.launches = true
		}
	}
	p.previous = text
}

// directive parses the rest of a line that starts with "#".
func (p *parser) directive() {
	switch name := p.nextOnLine().text; name {
	case "include", "include_next", "import":
		if t := p.nextHeaderName(); t.kind != tokEnd {
			p.add(item{op: opInclude, name: t.text})
		}
	case "define":
		if t := p.nextOnLine(); t.kind == tokIdentifier {
			parameters := p.peek(0) == '('
			p.add(item{op: opDefine, name: t.text, parameters: parameters, text: p.restOfLine()})
		}
	case "error":
		p.add(item{op: opError})
	case "pragma":
		p.pragma(p.lexer)
	case "undef":
		p.add(item{op: opUndef, name: p.nextOnLine().text})
	case "if", "ifdef", "ifndef":
		p.openGroup(p.condition(name))
	case "elif", "elifdef", "elifndef":
		p.nextBranch(opElif, name, p.condition(strings.TrimPrefix(name, "el")))
	case "else":
		p.nextBranch(opElse, name, "")
	case "endif":
		p.nextBranch(opEndif, name, "")
	}
	p.restOfLine()
}

// pragma notes a pragma that needs OpenMP. The simd directives need no runtime
// library, and "target" is not supported.
func (p *parser) pragma(words *lexer) {
	if words.nextOnLine().text == "omp" && !slices.Contains([]string{"simd", "declare", "target"}, words.nextOnLine().text) {
		p.add(item{op: opOpenMP})
	}
}

// condition returns the operand of #if, #ifdef or #ifndef as an expression.
func (p *parser) condition(directive string) string {
	switch directive {
	case "ifdef":
		return "defined " + p.nextOnLine().text
	case "ifndef":
		return "!defined " + p.nextOnLine().text
	}
	start := p.pos
	if tokens := p.lineTokens(); len(tokens) == 1 {
		return tokens[0].text
	}
	return p.src[start:p.pos]
}

func (p *parser) openGroup(condition string) {
	if len(p.groups) == MaxNesting {
		p.fail("#if is nested more than %d deep", MaxNesting)
		return
	}
	p.add(item{op: opIf, text: condition})
	p.groups = append(p.groups, openGroup{line: p.currentLine(), before: p.at, after: p.at, disabled: condition == "0"})
}

// nextBranch handles #elif, #else and #endif.
func (p *parser) nextBranch(op operation, directive, condition string) {
	if len(p.groups) == 0 {
		p.fail("#%s has no #if", directive)
		return
	}
	p.add(item{op: op, text: condition})
	g := &p.groups[len(p.groups)-1]
	if !g.settled && !g.disabled {
		g.after, g.settled = p.at, true
	}
	p.at, g.disabled = g.before, condition == "0"
	if op == opEndif {
		p.at = g.after
		p.groups = p.groups[:len(p.groups)-1]
	}
}
