package kernels

import "strings"

// Readable returns a symbol as "name (symbol)" if it is mangled.
func Readable(symbol string) string {
	if name := qualifiedName(symbol); name != "" {
		return name + " (" + symbol + ")"
	}
	return symbol
}

// qualifiedName reads the leading names of a mangled symbol.
func qualifiedName(symbol string) string {
	// The identity of a static variable starts with that of its file.
	if _, rest, ok := strings.Cut(symbol, "____Z"); ok {
		symbol = "_Z" + rest
	}
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		return ""
	}
	rest, nested := strings.CutPrefix(strings.TrimPrefix(rest, "TS"), "N")
	rest = strings.TrimLeft(rest, "KVRO")
	var names []string
	for nested || len(names) == 0 {
		var name string
		if name, rest = sourceName(strings.TrimPrefix(rest, "L")); name == "" {
			break
		}
		names = append(names, name)
	}
	return strings.Join(names, "::")
}
