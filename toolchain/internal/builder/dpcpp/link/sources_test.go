package link

import (
	"maps"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
)

func defined(name string, linkage bitcode.Linkage) bitcode.Symbol {
	return bitcode.Symbol{Name: name, Defined: true, Linkage: linkage}
}

func declared(name string) bitcode.Symbol { return bitcode.Symbol{Name: name, Linkage: bitcode.Strong} }

func TestWhichSymbolsKeepASourceFromLinkingAlone(t *testing.T) {
	with := func(attribute, value string) bitcode.Symbol {
		s := defined("_Z1x", bitcode.Strong)
		s.Attributes = map[string]string{attribute: value}
		return s
	}
	for _, test := range []struct {
		name   string
		symbol bitcode.Symbol
		want   bool
	}{
		{"a function of its own", defined("_Z1fv", bitcode.Strong), false},
		{"an inline function", defined("_Z1fv", bitcode.Other), false},
		{"a call of the C library", declared("sinf"), false},
		{"a call of the C++ library", declared("_ZSt3absd"), false},
		{"a mangled built-in", declared("_Z15__spirv_ocl_sinf"), false},
		{"a built-in variable", bitcode.Symbol{Name: "__spirv_BuiltInGlobalSize", Variable: true}, false},

		{"a call of the user's function", declared("_Z1fv"), true},
		{"an external variable", bitcode.Symbol{Name: "table", Variable: true}, true},
		{"a weak function", defined("_Z1fv", bitcode.Weak), true},
		{"a device global", with(identityAttribute, "_Z1x"), true},
		{"a virtual function", with(virtualAttribute, "_ZTS3Set"), true},
	} {
		if got := needsOthers(test.symbol); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestWhichFilesMustBeLinkedTogether(t *testing.T) {
	for _, test := range []struct {
		name string
		a, b bitcode.Symbol
		tied bool
	}{
		{"a call and its definition", declared("f"), defined("f", bitcode.Strong), true},
		{"a call of an explicit instantiation", declared("f"), defined("f", bitcode.Other), true},
		{"a weak definition and a strong one", defined("f", bitcode.Weak), defined("f", bitcode.Strong), true},
		{"two strong definitions, which the link must report", defined("f", bitcode.Strong), defined("f", bitcode.Strong), true},
		{"a template and its specialization", defined("f", bitcode.Other), defined("f", bitcode.Strong), true},

		{"two copies of an inline function", defined("f", bitcode.Other), defined("f", bitcode.Other), false},
		{"a static function of the same name", declared("f"), defined("f", bitcode.Internal), false},
		{"a static function beside a strong one", defined("f", bitcode.Internal), defined("f", bitcode.Strong), false},
		{"two calls of a library", declared("sinf"), declared("sinf"), false},
	} {
		var want []string
		if test.tied {
			want = []string{"a", "b"}
		}
		tied := tiedFiles(map[string][]bitcode.Symbol{"a": {test.a}, "b": {test.b}, "c": {defined("g", bitcode.Strong)}})
		if got := slices.Sorted(maps.Keys(tied)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", test.name, got, want)
		}
	}
}
