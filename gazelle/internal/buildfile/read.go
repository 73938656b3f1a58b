// Package buildfile reads and edits build files that people may have written.
//
// Gazelle's own merge replaces an attribute with the generated value, and in
// doing so drops select() branches and entries that lack "# keep". The edits
// here change single entries of plain lists and leave all else as it is.
// Package workspace uses the reading half, and package write the editing half.
//
// A value that a directive asks for gets a mark: a comment that names the directive,
// as in "# by sycl_define". A later run can then change or remove that value when the
// directive changes, and leave the user's own values alone.
package buildfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// A List is everything that an attribute may hold, in any configuration. A
// single value is a list of one.
type List struct {
	Entries []Entry
	// Opaque says that the attribute also has a part that cannot be known,
	// such as a variable of another repository.
	Opaque bool
}

// An Entry is a string in a list.
type Entry struct {
	Value string
	// Mark names the directive that wrote the entry, if any.
	Mark string
	// Removable says that Edit may remove it: it stands in a plain list of
	// the attribute and has no "# keep".
	Removable bool
	// Commented says that it has a comment other than its mark.
	Commented bool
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

// A Call is a call of a rule, or of a macro whose text is out of reach.
type Call struct {
	Kind string
	// Rule is the statement of the build file that has the call's name. It is
	// nil if a comprehension or a macro makes the name.
	Rule *rule.Rule
	// values holds the attributes.
	values map[string]List
}

// Keys returns the names of the call's attributes. Positional arguments have
// the name "".
func (c Call) Keys() []string { return slices.Sorted(maps.Keys(c.values)) }

// List returns an attribute's contents.
func (c Call) List(attr string) List { return c.values[attr] }

// String returns an attribute's first value, or "".
func (c Call) String(attr string) string {
	if entries := c.List(attr).Entries; len(entries) > 0 {
		return entries[0].Value
	}
	return ""
}

// IsSet reports whether a boolean attribute may be true.
func (c Call) IsSet(attr string) bool {
	list := c.List(attr)
	return list.Opaque || slices.ContainsFunc(list.Entries, func(e Entry) bool { return e.Value == "True" || e.Value == "1" })
}

// Read returns the entries that stand in the text of an attribute.
func Read(r *rule.Rule, attr string) (list List) {
	if expr := r.Attr(attr); expr != nil {
		list.read(expr, !isKept(r, attr), false)
	}
	return list
}

func (l *List) read(expr bzl.Expr, removable, conditional bool) {
	switch expr := expr.(type) {
	case *bzl.ListExpr:
		for _, element := range expr.List {
			if s, ok := element.(*bzl.StringExpr); ok {
				e := entryOf(s)
				e.Removable, e.Conditional = e.Removable && removable, conditional
				l.Entries = append(l.Entries, e)
			} else {
				l.read(element, false, conditional)
			}
		}
	case *bzl.StringExpr:
		l.Entries = append(l.Entries, Entry{Value: expr.Value, Conditional: conditional})
	case *bzl.LiteralExpr:
		l.Entries = append(l.Entries, Entry{Value: expr.Token, Conditional: conditional})
	case *bzl.BinaryExpr:
		l.Opaque = l.Opaque || expr.Op != "+" || isString(expr.X) || isString(expr.Y)
		l.read(expr.X, removable && expr.Op == "+", conditional)
		l.read(expr.Y, removable && expr.Op == "+", conditional)
	case *bzl.Ident:
		if expr.Name == "True" || expr.Name == "False" {
			l.Entries = append(l.Entries, Entry{Value: expr.Name, Conditional: conditional})
		} else {
			l.Opaque = l.Opaque || expr.Name != "None"
		}
	default:
		l.Opaque = true
	}
}

func entryOf(s *bzl.StringExpr) Entry {
	e := Entry{Value: s.Value, Mark: markOf(&s.Comments), Removable: !rule.ShouldKeep(s)}
	e.Commented = len(s.Before)+len(s.After) > 0 || len(s.Suffix) > 0 && e.Mark == ""
	return e
}

// markPrefix starts the comment on a value that a directive wrote. Without it
// the value could not be told from the user's when the directive changes.
const markPrefix = "# by "

func markOf(c *bzl.Comments) string {
	if len(c.Suffix) == 1 {
		if mark, ok := strings.CutPrefix(strings.TrimSpace(c.Suffix[0].Token), markPrefix); ok && (mark == "resolve" || strings.HasPrefix(mark, "sycl_")) {
			return mark
		}
	}
	return ""
}

func isString(expr bzl.Expr) bool {
	_, ok := expr.(*bzl.StringExpr)
	return ok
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
