package kernels

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// header imitates an integration header for kernels given as name and argument size.
func header(kernels ...Kernel) string {
	var names, signatures, infos string
	for _, k := range kernels {
		names += fmt.Sprintf("  %q,\n", k.Name)
		signatures += fmt.Sprintf("  //--- %s\n  { kind_std_layout, %s, 0 },\n\n", k.Name, k.Arguments)
		infos += fmt.Sprintf("template <> struct KernelInfoData<'x'> {\n  __SYCL_DLL_LOCAL\n  static constexpr const char* getName() { return %q; }\n"+
			"  static constexpr unsigned getLineNumber() {\n#ifndef NDEBUG\n    return 12;\n#else\n    return 0;\n#endif\n  }\n};\n", k.Name)
	}
	return "const char* const kernel_names[] = {\n" + names + "};\n" + signatures + infos
}

func parse(t *testing.T, kernels ...Kernel) []Kernel {
	parsed, err := Parse(header(kernels...))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestHeaderInAnotherFormIsRefused(t *testing.T) {
	for _, mark := range []string{signatureMark, infoMark, nameMark} {
		if _, err := Parse(strings.ReplaceAll(header(Kernel{Name: sharedName}), mark, "changed")); !errors.Is(err, ErrUnknownHeader) {
			t.Errorf("without %q the error is %v", mark, err)
		}
	}
}

func TestCompareNamesKernelsThatATargetCannotRun(t *testing.T) {
	launched := parse(t, Kernel{Name: "A", Arguments: "4"})
	for _, c := range []struct {
		compiled []Kernel
		want     string
	}{
		{launched, "<nil>"},
		{parse(t, Kernel{Name: "B"}, Kernel{Name: "A", Arguments: "4"}), "<nil>"},
		{parse(t, Kernel{Name: "A", Arguments: "8"}), "a.cpp: the kernel at line 12 (A) captures other variables for sm_80"},
		{nil, "a.cpp: the kernel at line 12 (A) was not compiled for sm_80"},
	} {
		if got := fmt.Sprint(Compare(launched, c.compiled, "a.cpp", "sm_80")); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMacrosAreThoseThatTheHeaderDefines(t *testing.T) {
	got := Macros("// generated\n#ifndef A\n#define A 1\n#endif\n#define B(x) x\n#define C\n// #define D\n#define E")
	if want := []string{"A", "B", "C", "E"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadableNames(t *testing.T) {
	for symbol, name := range map[string]string{
		"_Z3exti": "ext", "_ZNK2ns3Foo3barEv": "ns::Foo::bar", "_ZTS4Fill": "Fill", "uid12____ZL5table": "table",
		"plain": "", "_ZN99999999999999999999a": "",
	} {
		want := symbol
		if name != "" {
			want = name + " (" + symbol + ")"
		}
		if got := Readable(symbol); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzHeader(f *testing.F) {
	for name := range scopes {
		f.Add(header(Kernel{Name: name, Arguments: "4"}))
	}
	f.Fuzz(func(t *testing.T, text string) {
		listed, _ := Parse(text)
		local, err := FileLocal(listed, noBitcode)
		if code, _ := Rename([]byte(text), text, local, "Tag1"); err != nil || len(code) != len(text) {
			t.Errorf("renaming turned %d bytes of bitcode into %d: %v", len(text), len(code), err)
		}
	})
}
