package cpp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func evaluate(t testing.TB, src string, env Environment) Facts {
	t.Helper()
	o, err := Parse(src)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, src)
	}
	if env.Passes == 0 {
		env.Passes = All
	}
	return o.Evaluate(env)
}

func includeNames(f Facts) string {
	var names []string
	for _, inc := range f.Includes {
		names = append(names, inc.String())
	}
	return strings.Join(names, " ")
}

func TestIncludes(t *testing.T) {
	for src, want := range map[string]string{
		"#include <a>\n#include\"b\"":                                                      `<a> "b"`,
		"\xef\xbb\xbf#include <a>\r\n#include <b>\r":                                       "<a> <b>",
		" \t# /**/ include /* x */ <a> // y":                                               "<a>",
		"#\u00a0include\u00a0<a>":                                                          "<a>",
		"#inc\\\nlude \\ \n<a\\\r\nb>":                                                     "<ab>",
		"#include <a//b>\n#include \"c\\d\"":                                               `<a//b> "c\d"`,
		"%:include <a>\n#include_next <b>":                                                 "<a> <b>",
		"/* a\n*/ #include <a>":                                                            "<a>",
		"int x; /* a\n*/ #include <a>":                                                     "",
		"// x \\\n#include <a>":                                                            "",
		"#define X \\\n#include <a>":                                                       "",
		"#define X /*\n#include <a>\n*/":                                                   "",
		"auto s = \"/*\";\n#include <a>\n// */":                                            "<a>",
		"auto s = \"\\\"/*\";\n#include <a>":                                               "<a>",
		"char c = '\"'; /*\n#include <a>\n*/":                                              "",
		"int n = 1'000; /*\n#include <a>\n*/":                                              "",
		"auto s = u8R\"-(\n)\"\n#include <a>\n)-\";":                                       "",
		"auto s = BAR\"(\";\n#include <a>":                                                 "<a>",
		"#error don't\n#include <a>":                                                       "<a>",
		"#define H <a>\n#define I H\n#include I":                                           "<a>",
		"#define H H\n#include H":                                                          "H",
		"#ifdef NDEBUG\n#include <a>\n#else\n#include <b>\n#endif":                         "<a> <b>",
		"#if 0\n#if 1\n#include <a>\n#endif\n#elifndef X\n#include <b>\n#endif":            "<b>",
		"#define X\n#undef X\n#ifdef X\n#include <a>\n#endif":                              "",
		"#ifdef NDEBUG\n#define X 1\n#endif\n#if X\n#include <a>\n#endif":                  "<a>",
		"#ifdef NDEBUG\n#define X 0\n#endif\n#if X\n#include <a>\n#endif":                  "",
		"#if AT_LEAST(1, 2)\n#include <a>\n#else\n#include <b>\n#endif":                    "<a> <b>",
		"#if 0 && AT_LEAST(1, 2)\n#include <a>\n#endif":                                    "",
		"#if 1 /* x\n*/ - 1 // y\n#include <a>\n#endif":                                    "",
		"#if 1 +\n#include <a>\n#endif":                                                    "<a>",
		"#if defined __NVPTX__ and not defined __SYCL_DEVICE_ONLY__\n#include <a>\n#endif": "",
		"#ifdef __NVPTX__\n#define H <a>\n#else\n#define H <b>\n#endif\n#include H":        "<b> <a>",
	} {
		if got := includeNames(evaluate(t, src, Environment{})); got != want {
			t.Errorf("%q: got %s, want %s", src, got, want)
		}
	}
}

func TestLinesAndPasses(t *testing.T) {
	got := evaluate(t, `#define A \
  1
/*
*/ auto s = R"(
)";
#if __SYCL_CUDA_ARCH__ >= 800
#include <nvidia>
#elif !defined(SYCL_LANGUAGE_VERSION)
#include <plain>
#endif
#if __has_include(<x/*y.h>)
#include <x/*y.h>
#endif
`, Environment{HasInclude: func(name string, _ bool, pass Passes) Truth {
		if name == "x/*y.h" && pass == Host {
			return Yes
		}
		return No
	}}).Includes
	want := []Include{
		{Name: "nvidia", Line: 7, Passes: NVIDIA, Doubtful: true, Angled: true},
		{Name: "plain", Line: 9, Passes: PlainC | PlainCxx, Angled: true},
		{Name: "x/*y.h", Line: 12, Passes: Host, Angled: true, Optional: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}

func TestMainFunction(t *testing.T) {
	for src, want := range map[string]bool{
		"int main() {}":                                                       true,
		"auto main() -> int {}":                                               true,
		"int\nmain(int c, char* v[]) noexcept\n{}":                            true,
		"extern \"C\" int main(void) {}":                                      true,
		"extern \"C\" { int main() {} }":                                      true,
		"int main() try {} catch (...) {}":                                    true,
		"REGISTER(x) int main() {}":                                           true,
		"__attribute__((cold)) int main() {}":                                 true,
		"auto f = [] { return 1 < 2; }; int main() {}":                        true,
		"bool operator<(A a, A b) { return 0; } int main() {}":                true,
		"template <class T = A<B<int>>> struct S {}; int main() {}":           true,
		"S::S() : a{1}, b(2) {} int main() {}":                                true,
		"#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\nint main() {}":   true,
		"#if A\nint main(int)\n#else\nint main()\n#endif\n{}":                 true,
		"#if 0\n{ { it's\n#endif\nint main() {}":                              true,
		"#ifdef A\nnamespace a {\n#endif\n#ifdef A\n}\n#endif\nint main() {}": true,
		"#define CATCH_CONFIG_MAIN":                                           true,
		"BENCHMARK_MAIN();":                                                   true,
		"int main();":                                                         false,
		"int domain() {}":                                                     false,
		"namespace a { int main() {} }":                                       false,
		"namespace { int main() {} }":                                         false,
		"struct A { int main() {} };":                                         false,
		"int A::main() {}":                                                    false,
		"void f() { if (main()) {} }":                                         false,
		"#define M int main() {}":                                             false,
		"#ifdef STANDALONE\nint main() {}\n#endif":                            false,
	} {
		if got := evaluate(t, src, Environment{}).Main; got != want {
			t.Errorf("%q: got %t, want %t", src, got, want)
		}
	}
}

func TestSymbols(t *testing.T) {
	for src, want := range map[string]string{
		"extern SYCL_EXTERNAL int f(int);":                              "declares f SYCL_EXTERNAL",
		"extern \"C\" SYCL_EXTERNAL [[nodiscard]] int f(int) {}":        "defines f SYCL_EXTERNAL",
		"SYCL_EXTERNAL inline int f() {}":                               "inlines f SYCL_EXTERNAL",
		"static int f() {} static int g(); namespace { int h(); }":      "",
		"namespace a::b { std::vector<T> f(int x = g()) NOEXCEPT(1); }": "declares a::b::f NOEXCEPT",
		"class API A final : B { public: A(); API int f() const; };":    "declares A::A; declares A::f API",
		"template <class T> int a::A<T>::f() const {}":                  "defines a::A::f",
		"namespace a { inline namespace v1 { void b::c::f() {} } }":     "defines a::b::c::f",
		"template <> void f<int>(int) {}":                               "defines f",
		"enum class E { a = g(1) }; using F = int(int); class API A;":   "",
		"void f(std::function<void()> g = [] { h(); });":                "declares f",
		"struct A { A() = delete; virtual void f() = 0; int n; };":      "",
		"A::~A() = default; A& A::operator=(A&&) {}":                    "defines A::~A; defines A::operator=",
		"namespace n { class A { friend void f(A); static int x; }; }":  "declares n::f; declares n::A::x",
		"extern template void f<1>(int); template class n::A<int>;":     "declares f; defines n::A",
		"extern int a, b[]; int c = f(1); T d{}; T e(1); static int z;": "declares a; declares b; defines c; defines d; defines e",
		"extern ext::device_global<int> g;":                             "declares g device_global",
		"using namespace a; namespace b = c; typedef int d; A<B> *e;":   "defines e",
	} {
		var got []string
		for _, sym := range evaluate(t, src, Environment{}).Symbols {
			verb := [...]string{Declared: "declares", Defined: "defines", DefinedLocally: "inlines"}[sym.Linkage]
			got = append(got, strings.TrimSpace(fmt.Sprintln(verb, qualify(sym.Outer, sym.Name), sym.Markers)))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

// TestSignatures has the spellings of one parameter list in each row.
func TestSignatures(t *testing.T) {
	rows := map[uint32]string{}
	for _, row := range []string{
		"|void",
		"int|int n|const int n = g(1, 2)",
		"unsigned|unsigned int n",
		"int, int",
		"float*|float x[]|float* __restrict__ const x",
		"const float*|float const* x",
		"void*",
		"sycl::queue&|queue &q|::sycl::queue& q",
		"std::map<int, a::B> m|map<int, B>",
		"std::map<int, float>",
		"struct S* s|S*",
	} {
		for spelling := range strings.SplitSeq(row, "|") {
			hash := evaluate(t, "void f("+spelling+");", Environment{}).Symbols[0].Signature
			if other, known := rows[hash]; other != row && (known || !strings.HasPrefix(row, spelling)) {
				t.Errorf("(%s) has the signature of %q", spelling, other)
			}
			rows[hash] = row
		}
	}
}

func TestTemplateArguments(t *testing.T) {
	arguments := func(src string) uint32 { return evaluate(t, src, Environment{}).Symbols[0].Arguments }
	if arguments("template <class T> void f(T) {}") != 0 {
		t.Error("a primary template has arguments")
	}
	for _, form := range []string{"template void f<%s>();", "template struct A<B<%s>>;", "template <> void f<%s>() {}"} {
		with := func(argument string) uint32 { return arguments(fmt.Sprintf(form, argument)) }
		if with("int") == 0 || with("int") != with(" int ") || with("int") == with("float") {
			t.Errorf("%s: got %d for int and %d for float", form, with("int"), with("float"))
		}
	}
}

func TestExternC(t *testing.T) {
	for src, want := range map[string]bool{`extern "C" int f();`: true, `extern "C" { int f(); }`: true, `extern "C" {} extern int f();`: false} {
		if got := evaluate(t, src, Environment{}).Symbols[0].ExternC; got != want {
			t.Errorf("%s: got %t", src, got)
		}
	}
}

func TestOpenMP(t *testing.T) {
	for src, want := range map[string]bool{
		"void f() {\n#pragma omp parallel for\n}":      true,
		"#pragma omp simd\n#pragma once\n#pragma":      false,
		"#ifdef _OPENMP\n#pragma omp parallel\n#endif": false,
		`_Pragma("omp parallel")`:                      true,
		`int n = puts("omp parallel");`:                false,
	} {
		if got := evaluate(t, src, Environment{}).OpenMP == Yes; got != want {
			t.Errorf("%q: got %t", src, got)
		}
	}
}

func TestErrors(t *testing.T) {
	for src, want := range map[string]string{
		"a\x00b":                                "binary data",
		"\xfe\xff\x00#":                         "UTF-16",
		"\n/* x":                                "line 2: the comment has no end",
		"\n\nR\"x( )\"":                         "line 3: the raw string has no end",
		"\n#ifdef A\n":                          "line 2: #if has no #endif",
		"#if 1\n#endif\n#else":                  "line 3: #else has no #if",
		strings.Repeat("#if 1\n", MaxNesting+1): "nested more than",
	} {
		if _, err := Parse(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", src, err, want)
		}
	}
}

// TestHugeConditions checks that a condition beyond the limits counts as
// possibly true, and neither overflows the stack nor takes exponential time.
func TestHugeConditions(t *testing.T) {
	var doubling strings.Builder
	for i := range 64 {
		fmt.Fprintf(&doubling, "#define M%d M%d + M%[2]d\n", i, i+1)
	}
	for _, src := range []string{
		doubling.String() + "#if M0",
		"#if " + strings.Repeat("(", 1e5) + "0" + strings.Repeat(")", 1e5),
		"#if " + strings.Repeat("!!", 1e5) + "0",
		"#if " + strings.Repeat("0 ? 0 : ", 1e5) + "0",
	} {
		if got := includeNames(evaluate(t, src+"\n#include <a>\n#endif", Environment{})); got != "<a>" {
			t.Errorf("%.40q: got %q", src, got)
		}
	}
}
