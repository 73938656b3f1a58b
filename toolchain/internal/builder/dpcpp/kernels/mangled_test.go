package kernels

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const localName, undecidedName, sharedName = "_ZTSZL3runvEUlvE_", "_ZTSZpl7OperandS_EUlvE_", "_ZTSZ4mainEUlvE_"

var scopes = map[string]Scope{
	localName:                          Local,
	"_ZTSZN2nsL3runEvEUlvE_":           Local,
	"_ZTSZL3run5EventEUlvE_":           Local,
	"_ZTSZN12_GLOBAL__N_13runEvEUlvE_": Local,
	"_ZTS7WrapperIZL3runvEUlvE_E":      Local,
	"_ZTSZL3runvE4Name":                Local,
	"_ZTSZ5applyI3$_0EiT_EUlvE_":       Local, // a lambda at namespace scope
	"_ZTS6KernelIXadL_ZL3getvEEE":      Local, // the address of a static function

	undecidedName:                           Undecided, // an operator, which may be static
	"_ZTSZ5applyIN6squareMUliE_EEiT_EUlvE_": Undecided, // a lambda of a variable, which may be inline
	"_ZTS6KernelIUt_E":                      Undecided,

	sharedName: Shared,
	"_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_EUlNS0_2idILi1EEEE_": Shared,
	"_ZTSZ4mainE4Name_0":     Shared,
	"_ZTS6KernelILi16EE":     Shared,
	"_ZTS6KernelIL5Color2EE": Shared,
	"_ZTS6KernelIJifEE":      Shared,
	"_ZTS4FillIP8ParticleE":  Shared,
	"_ZTS6KernelIA4_PFviEE":  Shared,
	"_ZTS5L3run":             Shared,
	// template <class T> std::enable_if_t<std::is_integral_v<T>> run(T)
	"_ZTSZ3runIiENSt9enable_ifIXsr3stdE13is_integral_vIT_EEvE4typeES1_EUlvE_": Shared,
	// template <int N> std::enable_if_t<(N > 1)> run()
	"_ZTSZ3runILi2EENSt9enable_ifIXgtT_Li1EEvE4typeEvEUlvE_": Shared,
}

func TestWhatANameSaysAboutItsScope(t *testing.T) {
	for name, want := range scopes {
		if got := (Kernel{Name: name}).typeName().scope; got != want {
			t.Errorf("the scope of %s is %v, want %v", name, got, want)
		}
	}
}

func TestATemplateHasTheNarrowestScopeOfItsArguments(t *testing.T) {
	r, names := rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(scopes))
	for range 2000 {
		mangled, want := "", Shared
		for range 1 + r.IntN(3) {
			name := names[r.IntN(len(names))]
			form := []string{"5OuterI%s%sE", "N2ns5OuterI%sPK%sEE", "5OuterIJ%sEJ%sEE", "Z4workI%s%sEvvEUlvE_"}[r.IntN(4)]
			mangled, want = fmt.Sprintf(form, mangled, name[len(typeNamePrefix):]), max(want, scopes[name])
		}
		if got := readType(mangled).scope; got != want {
			t.Fatalf("the scope of %s is %v, want %v", mangled, got, want)
		}
	}
}

func TestANameThatCannotBeReadIsNotTakenForShared(t *testing.T) {
	for _, mangled := range []string{"", "Z4mainEUlvE", "6KernelI", "9Kernel", "6Kernel?", "6KernelIUt_E", strings.Repeat("P", 2*maxDepth) + "i"} {
		if got := readType(mangled).scope; got != Undecided {
			t.Errorf("the scope of %.40q is %v", mangled, got)
		}
	}
}

func TestOnlyTypesDeclaredInFunctionsAreListed(t *testing.T) {
	for name, want := range map[string]string{
		"_ZTS4FillIP8ParticleE":                 "false []",
		sharedName:                              "true []",
		"_ZTSZ3run5EventE4Name":                 "true [Name]",
		"Tag17WrapperIZL3runvE1AZ4mainE1B3OwnE": "true [A B]",
		"_Z19__sycl_kernel_L3runEPf":            "false []",
	} {
		k := Kernel{Name: name}
		if got := fmt.Sprint(k.IsNamedAfterFunction(), k.FunctionTypes()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzReadType(f *testing.F) {
	for name := range scopes {
		f.Add(name[len(typeNamePrefix):])
	}
	f.Fuzz(func(t *testing.T, mangled string) {
		read := readType(mangled)
		for _, class := range read.classes {
			if class == "" || !strings.Contains(mangled, class) {
				t.Errorf("%q is not a part of the name", class)
			}
		}
		if strings.Contains(mangled, anonymousNamespace) && read.scope != Local {
			t.Errorf("the scope is %v", read.scope)
		}
	})
}
