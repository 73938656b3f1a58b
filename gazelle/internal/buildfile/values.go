package buildfile

import (
	"errors"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// An unknown is a Starlark value that only Bazel knows: a native rule,
// or anything that is loaded from another repository.
type unknown struct {
	name string
	// err says why the file that defines it could not be evaluated.
	err error
}

// unknownText stands for an unknown value in a string that is made from one.
const unknownText = "\x00"

func (u unknown) String() string        { return unknownText }
func (u unknown) Type() string          { return "another repository's" }
func (u unknown) Freeze()               {}
func (u unknown) Truth() starlark.Bool  { return true }
func (u unknown) Hash() (uint32, error) { return 0, nil }
func (u unknown) Name() string          { return u.name }
func (u unknown) AttrNames() []string   { return nil }

func (u unknown) Attr(name string) (starlark.Value, error) {
	if u.name == "native" {
		return builtin(name), nil
	}
	return unknown{name: name, err: u.err}, nil
}

func (u unknown) Get(starlark.Value) (starlark.Value, bool, error) { return unknown{}, true, u.err }

func (u unknown) Binary(_ syntax.Token, other starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return sum(u, other), u.err
}

// CallInternal takes the value for a rule, and records the call with its attributes.
func (u unknown) CallInternal(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if run := thread.Local(evaluationKey).(*evaluation); run != nil {
		values := map[string]List{}
		if len(args) > 0 {
			values[""] = flatten(args)
		}
		for _, pair := range kwargs {
			if pair[1] != starlark.None {
				values[string(pair[0].(starlark.String))] = flatten(pair[1])
			}
		}
		run.calls = append(run.calls, Call{Kind: u.name, values: values})
	}
	return unknown{}, u.err
}

// A configurable is a select, an unknown value, or a sum that has one.
type configurable struct{ list *List }

func (c configurable) String() string        { return unknownText }
func (c configurable) Type() string          { return "select" }
func (c configurable) Freeze()               {}
func (c configurable) Truth() starlark.Bool  { return true }
func (c configurable) Hash() (uint32, error) { return 0, errors.New("a select cannot be a key") }

func (c configurable) Binary(_ syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	if side == starlark.Right {
		return sum(other, c), nil
	}
	return sum(c, other), nil
}

func sum(x, y starlark.Value) starlark.Value {
	list := flatten(starlark.Tuple{x, y})
	for _, term := range []starlark.Value{x, y} {
		if _, isPartOfString := term.(starlark.String); isPartOfString {
			list = List{Opaque: true}
		}
	}
	return configurable{&list}
}

func selection(branches *starlark.Dict) starlark.Value {
	var list List
	for _, branch := range branches.Items() {
		list.add(branch[1], 0)
	}
	for i := range list.Entries {
		list.Entries[i].Conditional = true
	}
	return configurable{&list}
}

// flatten returns all the strings, numbers and truth values within a value.
func flatten(value starlark.Value) (list List) {
	list.add(value, 0)
	return list
}

func (l *List) add(value starlark.Value, depth int) {
	const maxDepth = 8 // A list may hold itself.
	switch value := value.(type) {
	case nil, starlark.NoneType:
	case starlark.String:
		if strings.Contains(string(value), unknownText) {
			l.Opaque = true
		} else {
			l.Entries = append(l.Entries, Entry{Value: string(value)})
		}
	case starlark.Bool, starlark.Int:
		l.Entries = append(l.Entries, Entry{Value: value.String()})
	case configurable:
		l.Entries, l.Opaque = append(l.Entries, value.list.Entries...), l.Opaque || value.list.Opaque
	case *starlark.Dict:
		for _, pair := range value.Items() {
			l.add(pair, depth+1)
		}
	case starlark.Indexable:
		l.Opaque = l.Opaque || depth >= maxDepth
		for i := 0; i < value.Len() && depth < maxDepth; i++ {
			l.add(value.Index(i), depth+1)
		}
	default:
		l.Opaque = true
	}
}
