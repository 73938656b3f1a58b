package buildfile

import (
	"slices"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// Edit removes from an attribute the removable entries for which drop is true,
// then appends add. drop may be nil; it is told whether the entry has a
// comment. An attribute with "# keep" is left alone.
func Edit(r *rule.Rule, attr string, add []string, drop func(value string, commented bool) bool) {
	expr := r.Attr(attr)
	if expr == nil || isIdent(expr, "None") {
		if len(add) > 0 {
			Set(r, attr, add)
		}
		return
	}
	if isKept(r, attr) {
		return
	}
	lists := plainLists(expr)
	changed := len(add) > 0
	for _, list := range lists {
		changed = drop != nil && remove(list, drop) || changed
	}
	if !changed {
		return
	}
	switch {
	case len(add) == 0:
	case len(lists) == 0:
		expr = &bzl.BinaryExpr{X: rule.ExprFromValue(add), Op: "+", Y: expr}
	default:
		for _, value := range add {
			lists[0].List = append(lists[0].List, &bzl.StringExpr{Value: value})
		}
	}
	switch expr = withoutEmptyLists(expr); {
	case expr != nil:
		r.SetAttr(attr, expr)
	case hasComments(r.AttrComments(attr)):
		r.SetAttr(attr, []string{})
	default:
		r.DelAttr(attr)
	}
}

// Set gives an attribute a value, unless it has "# keep".
func Set(r *rule.Rule, attr string, value any) {
	if !isKept(r, attr) {
		r.SetAttr(attr, value)
	}
}

// plainLists returns the list literals among the terms of a sum.
func plainLists(expr bzl.Expr) []*bzl.ListExpr {
	switch expr := expr.(type) {
	case *bzl.ListExpr:
		return []*bzl.ListExpr{expr}
	case *bzl.BinaryExpr:
		if expr.Op == "+" {
			return append(plainLists(expr.X), plainLists(expr.Y)...)
		}
	}
	return nil
}

// remove drops entries and reports whether there were any. Comment lines above
// an entry often head a whole section, so they pass to the next one.
func remove(list *bzl.ListExpr, drop func(string, bool) bool) bool {
	var orphans []bzl.Comment
	before := len(list.List)
	list.List = slices.DeleteFunc(list.List, func(element bzl.Expr) bool {
		comments := element.Comment()
		s, ok := element.(*bzl.StringExpr)
		if ok && !rule.ShouldKeep(s) && drop(s.Value, hasComments(comments)) {
			orphans = append(orphans, comments.Before...)
			return true
		}
		comments.Before, orphans = append(orphans, comments.Before...), nil
		return false
	})
	list.End.Before = append(orphans, list.End.Before...)
	return len(list.List) < before
}

// withoutEmptyLists removes "[]" from a sum. It returns nil if nothing is left.
func withoutEmptyLists(expr bzl.Expr) bzl.Expr {
	if hasComments(expr.Comment()) {
		return expr
	}
	switch expr := expr.(type) {
	case *bzl.ListExpr:
		if len(expr.List) == 0 && !hasComments(&expr.End.Comments) {
			return nil
		}
	case *bzl.BinaryExpr:
		if expr.Op != "+" {
			break
		}
		x, y := withoutEmptyLists(expr.X), withoutEmptyLists(expr.Y)
		if x == nil {
			return y
		}
		if y == nil {
			return x
		}
		expr.X, expr.Y = x, y
	}
	return expr
}

func hasComments(c *bzl.Comments) bool {
	return len(c.Before)+len(c.Suffix)+len(c.After) > 0
}

// Delete removes a rule but leaves the comments around it, which may be
// directives or a licence.
func Delete(f *rule.File, r *rule.Rule) {
	f.Sync()
	if leaveComments(f, r.Index()) {
		f.Rules = slices.DeleteFunc(f.Rules, func(other *rule.Rule) bool { return other == r })
	} else {
		r.Delete()
	}
}

// DropUnusedLoads removes the named symbols from the loads of a file that no
// longer mentions them. Gazelle would remove some itself, but with the comments
// above them.
func DropUnusedLoads(f *rule.File, symbols []string) {
	f.Sync()
	unused := slices.Clone(symbols)
	for _, stmt := range f.File.Stmt {
		if _, isLoad := stmt.(*bzl.LoadStmt); !isLoad {
			bzl.Walk(stmt, func(expr bzl.Expr, _ []bzl.Expr) {
				unused = slices.DeleteFunc(unused, func(symbol string) bool { return isIdent(expr, symbol) })
			})
		}
	}
	f.Loads = slices.DeleteFunc(f.Loads, func(load *rule.Load) bool {
		for _, symbol := range unused {
			load.Remove(symbol)
		}
		if !load.IsEmpty() {
			return false
		}
		if leaveComments(f, load.Index()) {
			return true
		}
		load.Delete()
		return false
	})
}

// ReserveLoad puts an empty load below the comments that open a file. Gazelle
// then fills or removes it, where it would have put a new one above them.
func ReserveLoad(f *rule.File, name string) {
	if len(f.File.Stmt) == 0 || slices.ContainsFunc(f.Loads, func(load *rule.Load) bool { return load.Name() == name }) {
		return
	}
	if _, isComment := f.File.Stmt[0].(*bzl.CommentBlock); isComment {
		rule.NewLoad(name).Insert(f, 1)
	}
}

// leaveComments replaces a statement with its comments, if it has any.
func leaveComments(f *rule.File, index int) bool {
	comments := f.File.Stmt[index].Comment()
	lines := slices.Concat(comments.Before, comments.After)
	if len(lines) > 0 {
		f.File.Stmt[index] = &bzl.CommentBlock{Comments: bzl.Comments{After: lines}}
	}
	return len(lines) > 0
}
