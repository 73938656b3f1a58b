// Package buildfile reads and edits the list attributes of rules that people
// may have written.
//
// Gazelle's own merge replaces an attribute with the generated value, and in
// doing so drops select() branches and entries that lack "# keep". The edits
// here change single entries of plain lists and leave all else as it is.
package buildfile

import (
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// A List is everything that a list attribute may hold, in any configuration.
type List struct {
	Entries []Entry
	Globs   []rule.GlobValue
	// Opaque says that the attribute also has a part that cannot be read, such
	// as a loaded variable or a comprehension.
	Opaque bool
}

// An Entry is a string in a list.
type Entry struct {
	Value string
	// Removable says that Edit may remove it: it stands in a plain list of
	// the attribute and has no "# keep".
	Removable bool
	// Conditional says that it stands in a branch of a select.
	Conditional bool
}

// Values returns the strings of the list's entries.
func (l List) Values() []string {
	values := make([]string, len(l.Entries))
	for i, e := range l.Entries {
		values[i] = e.Value
	}
	return values
}

// Read returns an attribute's contents. It follows the variables of f, which
// may be nil.
func Read(f *rule.File, r *rule.Rule, attr string) List {
	expr := r.Attr(attr)
	if expr == nil {
		return List{}
	}
	rd := reader{file: f}
	rd.read(expr, !isKept(r, attr))
	return rd.list
}

type reader struct {
	file     *rule.File
	list     List
	followed map[string]bool
}

func (rd *reader) read(expr bzl.Expr, removable bool) {
	switch expr := expr.(type) {
	case *bzl.ListExpr:
		for _, element := range expr.List {
			if s, ok := element.(*bzl.StringExpr); ok {
				rd.list.Entries = append(rd.list.Entries, Entry{Value: s.Value, Removable: removable && !rule.ShouldKeep(s)})
			} else {
				rd.read(element, false)
			}
		}
	case *bzl.StringExpr:
		rd.list.Entries = append(rd.list.Entries, Entry{Value: expr.Value})
	case *bzl.ParenExpr:
		rd.read(expr.X, false)
	case *bzl.BinaryExpr:
		if expr.Op != "+" {
			rd.list.Opaque = true
			return
		}
		rd.read(expr.X, removable)
		rd.read(expr.Y, removable)
	case *bzl.Ident:
		rd.variable(expr.Name)
	case *bzl.CallExpr:
		rd.call(expr)
	default:
		rd.list.Opaque = true
	}
}

func (rd *reader) variable(name string) {
	if name == "None" || rd.followed[name] {
		return
	}
	if rd.followed == nil {
		rd.followed = map[string]bool{}
	}
	rd.followed[name] = true
	found := false
	if rd.file != nil {
		for _, stmt := range rd.file.File.Stmt {
			if assign, ok := stmt.(*bzl.AssignExpr); ok && isIdent(assign.LHS, name) {
				found = true
				rd.read(assign.RHS, false)
			}
		}
	}
	rd.list.Opaque = rd.list.Opaque || !found
}

func (rd *reader) call(call *bzl.CallExpr) {
	if glob, ok := rule.ParseGlobExpr(call); ok && len(glob.Patterns) > 0 {
		rd.list.Globs = append(rd.list.Globs, glob)
		return
	}
	if isIdent(call.X, "select") && len(call.List) > 0 {
		if branches, ok := call.List[0].(*bzl.DictExpr); ok {
			first := len(rd.list.Entries)
			for _, branch := range branches.List {
				rd.read(branch.Value, false)
			}
			for i := first; i < len(rd.list.Entries); i++ {
				rd.list.Entries[i].Conditional = true
			}
			return
		}
	}
	rd.list.Opaque = true
}

func isIdent(expr bzl.Expr, name string) bool {
	ident, ok := expr.(*bzl.Ident)
	return ok && ident.Name == name
}

// isKept reports whether "# keep" protects an attribute as a whole.
func isKept(r *rule.Rule, attr string) bool {
	comments := r.AttrComments(attr)
	return r.ShouldKeep() || comments != nil && (rule.ShouldKeep(&bzl.CommentBlock{Comments: *comments}) || rule.ShouldKeep(r.Attr(attr)))
}

// IsConstant reports whether an attribute is a plain list, True or False.
func IsConstant(r *rule.Rule, attr string) bool {
	_, isList := r.Attr(attr).(*bzl.ListExpr)
	return isList || isIdent(r.Attr(attr), "True") || isIdent(r.Attr(attr), "False")
}
