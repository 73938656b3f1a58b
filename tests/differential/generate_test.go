package differential

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

const librariesInFamily, programsInFamily, formsInSource = 4, 10, 6

// A family is a package of libraries, and of programs that each link some of them in some way.
type family struct {
	name      string
	files     map[string]string
	libraries []*library
	programs  []program

	random *rand.Rand
	forms  []int // a few of localForms, so that its sources often draw the same
	build  strings.Builder
}

// Each library i defines the device function value_i, the globals counter_i and scoped_i, and a weak hook_i.
type library struct {
	deps      []int
	probes    []probe
	scoped    map[int]bool // whose scoped global its kernels use
	overrides map[int]int  // whose hook it replaces, and with what value
	callsHook bool
}

// A probe is one printed line. Its value may depend on the program, and on the probes before it.
type probe func(state map[string]int) int

type program struct {
	name      string
	linked    string   // the file whose link compares the libraries
	conflicts []string // what the linker must name, if it must fail
	output    string
}

func generate(seed uint64) *family {
	f := &family{name: fmt.Sprint("seed", seed), files: map[string]string{}, random: rand.New(rand.NewPCG(seed, 0))}
	f.forms = f.random.Perm(len(localForms))[:formsInSource*3/2]
	f.build.WriteString(`load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@rules_sycl//sycl:defs.bzl", "sycl_binary", "sycl_library", "sycl_test")
cc_library(name = "common", hdrs = ["common.hpp"])
`)
	for range librariesInFamily {
		f.addLibrary()
	}
	for range programsInFamily {
		f.addProgram()
	}
	f.files[f.name+"/common.hpp"] = common
	f.files[f.name+"/BUILD.bazel"] = f.build.String()
	return f
}

func (f *family) oneIn(n int) bool { return f.random.IntN(n) == 0 }

func (f *family) addLibrary() {
	i := len(f.libraries)
	l := &library{scoped: map[int]bool{}, overrides: map[int]int{}}
	for dep := range i {
		if f.oneIn(2) {
			l.deps = append(l.deps, dep)
		}
	}
	f.libraries = append(f.libraries, l)
	var names []string
	var numbers []int
	for j := range 1 + f.random.IntN(3)/2 {
		names, numbers = append(names, fmt.Sprintf("%d/%d/source.cpp", i, j)), append(numbers, j)
		f.files[f.name+"/"+names[j]] = f.source(i, j)
	}
	f.files[fmt.Sprintf("%s/%d/probe.c", f.name, i)] = callEach(fmt.Sprintf("void probe_%d(void)", i), fmt.Sprintf("probe_%d_%%d", i), numbers)
	fmt.Fprintf(&f.build, "sycl_library(name = \"lib%d\", srcs = [\"%d/probe.c\", \"%s\"], rdc = True, deps = [\":common\"] + %s, %s)\n",
		i, i, strings.Join(names, `", "`), labels(l.deps), libraryOptions[f.random.IntN(len(libraryOptions))])
}

// source writes source j of library i, and adds its probes to the model.
func (f *family) source(i, j int) string {
	l := f.libraries[i]
	var text, body strings.Builder
	print := func(expression string, value probe) {
		fmt.Fprintf(&body, "  std::printf(\"%%d\\n\", int(%s));\n", expression)
		l.probes = append(l.probes, value)
	}
	use := func(form form) {
		n := 2 + f.random.IntN(9000)
		text.WriteString(strings.ReplaceAll(form.declaration, "@", strconv.Itoa(n)) + "\n")
		print(strings.ReplaceAll(form.expression, "@", strconv.Itoa(n)), func(map[string]int) int { return n })
	}
	add := func(global string) {
		n := 1 + f.random.IntN(9)
		print(fmt.Sprintf("apply([] { return int(%[1]s = %[1]s + %d); })", global, n), func(state map[string]int) int {
			state[global] += n
			return state[global]
		})
	}

	use(prefixForms[f.random.IntN(len(prefixForms))])
	fmt.Fprintf(&text, "#include \"%s/common.hpp\"\n", f.name)

	for _, k := range f.random.Perm(len(f.forms))[:formsInSource] {
		use(localForms[f.forms[k]])
	}
	if j == 0 {
		fmt.Fprintf(&text, "SYCL_EXTERNAL int value_%[1]d(int x) { return x + %[1]d; }\nSYCL_EXTERNAL Global counter_%[1]d;\nSYCL_EXTERNAL Scoped scoped_%[1]d;\n"+
			"SYCL_EXTERNAL __attribute__((weak)) int hook_%[1]d() { return 1; }\n", i)
		if l.callsHook = f.oneIn(2); l.callsHook {
			hook := fmt.Sprint("hook_", i)
			print("apply([] { return "+hook+"(); })", func(state map[string]int) int { return max(state[hook], 1) })
		}
	}
	for _, other := range append(slices.Clone(l.deps), i) {
		fmt.Fprintf(&text, "SYCL_EXTERNAL int value_%[1]d(int);\nSYCL_EXTERNAL extern Global counter_%[1]d;\nSYCL_EXTERNAL extern Scoped scoped_%[1]d;\n", other)
		print(fmt.Sprintf("apply([] { return value_%d(100); })", other), func(map[string]int) int { return 100 + other })
		if f.oneIn(2) {
			add(fmt.Sprint("counter_", other))
		}
		if f.oneIn(3) {
			l.scoped[other] = true
			add(fmt.Sprint("scoped_", other))
		}
		// Two strong definitions would be no program, so only the next library may replace a hook.
		if other == i-1 && j == 0 && f.oneIn(2) {
			l.overrides[other] = 2 + f.random.IntN(9)
			fmt.Fprintf(&text, "SYCL_EXTERNAL int hook_%d() { return %d; }\n", other, l.overrides[other])
		}
	}
	return fmt.Sprintf("%sextern \"C\" void probe_%d_%d() {\n%s}\n", &text, i, j, &body)
}

// Each way to link makes the program NAME, which calls run() in the library NAME_run.
var linkModes = []struct {
	rule, linked string
	whole        bool
}{
	{`cc_binary(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"])`, "NAME", false},
	{`cc_binary(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"], linkstatic = False)`, "NAME", false},
	{`sycl_binary(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"])`, "NAME", false},
	{`sycl_test(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"])`, "NAME", false},
	{`sycl_binary(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"], features = ["whole_program"])`, "NAME", true},
	{`sycl_test(name = "NAME", srcs = ["main.c"], deps = [":NAME_run"], features = ["whole_program"])`, "NAME", true},
	{`cc_binary(name = "libNAME.so", deps = [":NAME_run"], linkshared = True)
sycl_binary(name = "NAME", srcs = ["main.c", "libNAME.so"])`, "libNAME.so", false},
	{`sycl_binary(name = "libNAME.so", deps = [":NAME_run"], linkshared = True, features = ["whole_program"])
sycl_binary(name = "NAME", srcs = ["main.c", "libNAME.so"])`, "libNAME.so", true},
}

func (f *family) addProgram() {
	linked := map[int]bool{}
	for i := len(f.libraries) - 1; i >= 0; i-- {
		if linked[i] || f.oneIn(2) || i == 0 && len(linked) == 0 {
			linked[i] = true
			for _, dep := range f.libraries[i].deps {
				linked[dep] = true
			}
		}
	}
	order := slices.Sorted(maps.Keys(linked))
	f.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })

	mode := linkModes[f.random.IntN(len(linkModes))]
	p := program{name: fmt.Sprint("program", len(f.programs))}
	p.linked = f.name + "/" + strings.ReplaceAll(mode.linked, "NAME", p.name)
	p.output, p.conflicts = f.predict(order)
	if mode.whole {
		p.conflicts = nil
	}
	f.programs = append(f.programs, p)
	f.files[f.name+"/main.c"] = "void run(void);\nint main(void) { run(); }\n"
	f.files[f.name+"/"+p.name+".c"] = callEach("void run(void)", "probe_%d", order)
	fmt.Fprintf(&f.build, "cc_library(name = \"%[1]s_run\", srcs = [\"%[1]s.c\"], deps = %s, alwayslink = True)\n%s\n",
		p.name, labels(order), strings.ReplaceAll(mode.rule, "NAME", p.name))
}

// predict says what one link of some libraries prints, and over which symbols separate links would differ from it.
func (f *family) predict(order []int) (output string, conflicts []string) {
	state, users := map[string]int{}, map[int]int{}
	for _, i := range order {
		l := f.libraries[i]
		for other, value := range l.overrides {
			state[fmt.Sprint("hook_", other)] = value
			if f.libraries[other].callsHook {
				conflicts = append(conflicts, fmt.Sprint("the weak hook_", other))
			}
		}
		for other := range f.libraries {
			if l.scoped[other] {
				if users[other]++; users[other] == 2 {
					conflicts = append(conflicts, fmt.Sprint("global scoped_", other))
				}
			}
		}
	}
	for _, i := range order {
		for _, probe := range f.libraries[i].probes {
			output += fmt.Sprintln(probe(state))
		}
	}
	return output, conflicts
}

// callEach writes a C function that calls the function named by format for each number.
func callEach(signature, format string, numbers []int) string {
	var declarations, calls string
	for _, n := range numbers {
		declarations += fmt.Sprintf("void "+format+"(void);\n", n)
		calls += fmt.Sprintf("  "+format+"();\n", n)
	}
	return declarations + signature + " {\n" + calls + "}\n"
}

func labels(libraries []int) string {
	text := "["
	for _, i := range libraries {
		text += fmt.Sprintf(`":lib%d", `, i)
	}
	return text + "]"
}
