package scan

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
)

// An Identity is the same for the declaration and the definition of a symbol.
type Identity struct {
	outer, name          string
	signature, arguments uint32
}

// IdentityOf returns the identity of a symbol.
func IdentityOf(sym *cpp.Symbol) Identity {
	return Identity{sym.Outer, sym.Name, sym.Signature, sym.Arguments}
}

// Fits reports whether a definition has the name and scope of a declaration.
func Fits(definition, declaration *cpp.Symbol) bool {
	if definition.Word() != declaration.Word() {
		return false
	}
	own, wanted := definition.FullName(), declaration.FullName()
	// A using directive may supply the outer scopes.
	return own == wanted || (definition.Qualified || definition.Instance) && strings.HasSuffix(wanted, "::"+own)
}

// Defines reports whether the file defines a declared symbol.
func (f *File) Defines(declaration *cpp.Symbol) bool {
	return slices.ContainsFunc(f.Facts.Symbols, func(own *cpp.Symbol) bool {
		return own.Linkage == cpp.Defined && own.Signature == declaration.Signature && Fits(own, declaration)
	})
}

// Conflicts returns the sources that define a symbol which another of them defines
// too, each with one such symbol. No program can link both, or it would get
// whichever definition comes first.
func Conflicts(sources []*File) map[*File]*cpp.Symbol {
	if len(sources) < 2 {
		return nil
	}
	conflicts, first := map[*File]*cpp.Symbol{}, map[Identity]*File{}
	for _, f := range sources {
		for _, sym := range f.Facts.Symbols {
			if sym.Linkage != cpp.Defined || sym.MayRepeat || sym.Template && sym.Arguments == 0 {
				continue
			}
			if other := first[IdentityOf(sym)]; other == nil {
				first[IdentityOf(sym)] = f
			} else if other != f && conflicts[f] == nil {
				if conflicts[f] = sym; conflicts[other] == nil {
					conflicts[other] = sym
				}
			}
		}
	}
	return conflicts
}
