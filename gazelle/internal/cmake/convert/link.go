package convert

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// A link is what the link command of a program or a shared library says.
type link struct {
	// libraries holds the project's own libraries, in order and with repeats.
	libraries []*target
	// objects holds the object libraries whose objects are among the target's sources.
	objects  []*target
	linkopts []flag
	// prebuilt holds shared libraries and objects in the workspace, and linkerInputs the files that linkopts name.
	prebuilt, linkerInputs []string
	// deviceLink holds the flags for the device link.
	deviceLink []flag
}

var (
	libraryName = regexp.MustCompile(`^lib(.+?)\.(a|so(\..*)?)$`)
	// systemDir matches the directories that the host's compiler and linker search by themselves.
	systemDir = regexp.MustCompile(`^(/usr(/local)?)?/(lib(64)?(/[^/]*-linux-gnu|/gcc/.*)?|include(/.*)?)$`)
	// compileOnly matches the compile flags that CMake repeats in a link command, where they do nothing.
	compileOnly = regexp.MustCompile(`^-(W[^l]|[DUIOgmwf]|pedantic|std=|sycl-std=|i[a-z]+$)`)
	linksToo    = regexp.MustCompile(`^-f(no-)?(sanitize|profile|test-coverage)`)
	runPath     = regexp.MustCompile(`^-Wl,-rpath(-link)?[,=]/`)
)

// readLink sorts the words of a target's link command into libraries, labels and linkopts.
func (c *converter) readLink(t *target) {
	for _, file := range t.Files {
		if strings.HasSuffix(file, ".o") {
			c.linkFile(t, file, false)
		}
	}
	var words []string
	for _, word := range t.Link {
		if args, ok := strings.CutPrefix(word, "-Wl,"); ok && strings.Contains(word, "whole-archive") {
			for arg := range strings.SplitSeq(args, ",") {
				if strings.HasPrefix(arg, "-") {
					arg = "-Wl," + arg
				}
				words = append(words, arg)
			}
		} else {
			words = append(words, word)
		}
	}
	flags := c.deviceFlags(cmdline.Parse(words))
	// whole is true where the linker takes every object of an archive, and inGroup where it searches archives repeatedly.
	whole, inGroup := false, false
	for _, f := range flags {
		switch name := f.String(); {
		case name == "-Wl,--whole-archive" || name == "-Wl,--no-whole-archive" || name == "-Wl,--pop-state":
			whole = name == "-Wl,--whole-archive"
		case name == "-Wl,--start-group" || name == "-Wl,--end-group":
			inGroup = name == "-Wl,--start-group"
			// A group that is left with no library is dropped.
			if last := len(t.linkopts) - 1; !inGroup && last >= 0 && t.linkopts[last].Name == "-Wl,--start-group" {
				t.linkopts = t.linkopts[:last]
			} else {
				t.linkopts = append(t.linkopts, f)
			}
		case f.Name == "-l":
			c.linkFile(t, findLibrary(f.Operand, flags), whole)
		case !strings.HasPrefix(name, "-"):
			if library := c.linkFile(t, name, whole); library != nil && inGroup {
				c.linkWhole(library)
			}
		default:
			c.readLinkFlag(t, f)
		}
	}
	// oneMKL's label brings the TBB that it was built for.
	if slices.ContainsFunc(t.labels, isMKL) {
		t.linkopts = slices.DeleteFunc(t.linkopts, func(f flag) bool {
			return f == flag{Name: "-l", Operand: "tbb"} || strings.Contains(f.Operand, "libtbb.so")
		})
	}
	for _, f := range slices.Clone(t.linkopts) {
		if filepath.IsAbs(f.Operand) {
			c.noteLoss("These libraries are linked by their paths on this machine. Make each a Bazel module or repository, and depend on that", f.Operand)
			if strings.Contains(f.Operand, ".so") {
				t.linkopts = add(t.linkopts, flag{Name: "-Wl,-rpath," + filepath.Dir(f.Operand)})
			}
		}
	}
}

// readLinkFlag handles a flag of the link command that names no library.
func (c *converter) readLinkFlag(t *target, f flag) {
	switch {
	case provided.MatchString(f.Name), f.Name == "-L", f.Name == "-Wl,--push-state", runPath.MatchString(f.Name):
	case f.IsOpenMP():
		c.linkLabel(t, openMP)
	case mklFlag.MatchString(f.Name):
		c.linkLabel(t, oneMKL)
		c.noteMKLInterface(t, f.Name)
	case unsupported.MatchString(f.Name):
		c.loseFlag(t, f, unsupportedFlags)
	case deviceFlag.MatchString(f.Name):
		t.deviceLink = append(t.deviceLink, f)
	case compileOnly.MatchString(f.Name) && !linksToo.MatchString(f.Name):
	case strings.HasPrefix(f.Name, "-Wl,") || f.Name == "-Xlinker" || f.Name == "-T":
		// The linker runs at the workspace's root, so a path such as that of a version script is made relative to it.
		for _, text := range []*string{&f.Name, &f.Operand} {
			var resources []resource
			*text, resources = c.relocate(*text, "", t.Name)
			for _, r := range resources {
				if r.target == nil {
					t.linkerInputs = add(t.linkerInputs, r.file)
				}
			}
		}
		t.linkopts = append(t.linkopts, f)
	default:
		if f, ok := c.forHostCompiler(t, f, "CXX"); ok {
			t.linkopts = append(t.linkopts, f)
		}
	}
}

// findLibrary returns the file that -lNAME names in the directories of -L, or else its name alone.
func findLibrary(name string, flags []flag) string {
	files := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if file, exact := strings.CutPrefix(name, ":"); exact {
		files = []string{file}
	}
	for _, f := range flags {
		for _, file := range files {
			if f.Name == "-L" && isFile(filepath.Join(f.Operand, file)) {
				return filepath.Join(f.Operand, file)
			}
		}
	}
	return files[0]
}

// linkFile links a library or an object. If one of the project's targets makes it, that is returned.
func (c *converter) linkFile(t *target, file string, whole bool) *target {
	base := filepath.Base(file)
	name := libraryName.ReplaceAllString(base, "$1")
	_, inside := c.locate(file)
	switch maker := c.makerOf(file); {
	case maker != nil && maker.label != "":
		c.linkLabel(t, maker.label)
	case maker != nil && maker.Type == cmake.Object:
		t.objects = add(t.objects, maker)
	case maker != nil:
		t.libraries, maker.alwayslink = append(t.libraries, maker), maker.alwayslink || whole && maker.isArchive()
		return maker
	case labelOfLibrary(name) != "":
		c.linkLabel(t, labelOfLibrary(name))
		c.noteMKLInterface(t, name)
	case inside && !isFile(file):
		c.leaveOut(t, "a library or object that they link has not been built yet. Build them with CMake, and import again", file)
	case hasDeviceCode(file):
		c.leaveOut(t, "they link prebuilt device code. Write their rules by hand, with a sycl_import for that file", file)
	case inside && !strings.HasSuffix(file, ".a"):
		t.prebuilt = add(t.prebuilt, c.use(file))
	default:
		f := flag{Name: "-Xlinker", Operand: file}
		if inside {
			// In srcs an archive would come before the libraries that need it.
			f.Operand = c.use(file)
			t.linkerInputs = add(t.linkerInputs, f.Operand)
		} else if file == base || systemDir.MatchString(filepath.Dir(file)) && name != base {
			// Since glibc 2.34 CMake finds only an empty libpthread.a, which on an older system would be the real one.
			if f = (flag{Name: "-l", Operand: ":" + base}); base == "lib"+name+".so" || name == "pthread" {
				f.Operand = name
			}
		}
		if whole {
			t.linkopts = append(t.linkopts, flag{Name: "-Wl,--whole-archive"}, f, flag{Name: "-Wl,--no-whole-archive"})
		} else {
			t.linkopts = append(t.linkopts, f)
		}
	}
	return nil
}

// hasDeviceCode reports whether the SYCL compiler made an object or an archive, which the host's linker would link without its kernels.
func hasDeviceCode(file string) bool {
	if !strings.HasSuffix(file, ".a") && !strings.HasSuffix(file, ".o") {
		return false
	}
	content, _ := os.ReadFile(file) // The linker will report a file that it cannot read.
	return bytes.Contains(content, []byte("__CLANG_OFFLOAD_BUNDLE__sycl"))
}

// linkLabel adds a label for a library of the link command.
func (c *converter) linkLabel(t *target, label string) {
	// A SYCL rule has the runtime already. And OpenMP's label would turn OpenMP on in its
	// sources: if their own flags did not, the library is there for a dependency, which brings it.
	if !t.hasSYCL() || label != syclRuntime && label != openMP {
		t.labels = add(t.labels, label)
	}
}

// noteMKLInterface reports a flag or library that asks for oneMKL's 32-bit integers.
func (c *converter) noteMKLInterface(t *target, name string) {
	if name == "mkl_rt" || strings.HasSuffix(name, "_lp64") || mklFlag.MatchString(name) && !t.hasSYCL() && !strings.Contains(name, "ilp64") {
		c.noteLoss("These targets use oneMKL's C interface with 32-bit integers, but the rules link the one with 64-bit integers. Check that their sources use MKL_INT", t.Name)
	}
}

// linkWhole has the linker take every object of a library. Bazel names each archive once,
// so this is how archives that call each other in both directions link.
func (c *converter) linkWhole(t *target) {
	if t.Type == cmake.Static && !t.alwayslink {
		t.alwayslink = true
		c.noteLoss("These static libraries have alwayslink, because each is in a cycle of libraries or became several rules. "+
			"Objects that CMake left unused are now linked, so if the linker finds a symbol twice, remove one of the sources", t.Name)
	}
}

// findDependencies gives each target its deps, and drops those that need a target that has no rule.
func (c *converter) findDependencies() {
	// contents holds all that each program or shared library links; linkers is its inverse.
	contents, linkers := map[*target]map[*target]bool{}, map[*target][]*target{}
	for _, t := range c.targets {
		if t.isArchive() {
			continue
		}
		contents[t] = map[*target]bool{}
		for _, library := range append([]*target{t}, t.libraries...) {
			for _, each := range append([]*target{library}, library.objects...) {
				if !contents[t][each] && each != t && (library == t || library.isArchive() || each == library) {
					contents[t][each], linkers[each] = true, append(linkers[each], t)
				}
			}
		}
		c.linkCyclesWhole(t.libraries)
	}
	for _, t := range c.targets {
		t.deps = add(slices.Clone(t.objects), t.libraries...)
		if t.isArchive() {
			// An archive has no link command. Of the libraries that are built before it, it links those
			// that come with it in every link; the others are there by add_dependencies.
			for _, before := range t.Prerequisites {
				other := c.byTarget[before]
				lacks := func(linker *target) bool { return !contents[linker][other] }
				if other.label == "" && (other.Type == cmake.Static || other.Type == cmake.Shared) && !slices.ContainsFunc(linkers[t], lacks) {
					t.deps = add(t.deps, other)
				}
			}
		}
		for _, dep := range t.deps {
			if dep.leftOut {
				c.leaveOut(t, "they link a target that has none. Do what this list says for that target, and import again", dep.Name)
			}
		}
		if t.Type == cmake.Object {
			t.alwayslink = true
		} else if len(t.units) > 1 || t.objects != nil {
			c.linkWhole(t)
		}
	}
	c.targets = slices.DeleteFunc(c.targets, func(t *target) bool { return t.leftOut })
	for _, t := range slices.Backward(c.targets) {
		for _, dep := range t.deps {
			dep.dependents[t] = true
			maps.Copy(dep.dependents, t.dependents)
		}
		if !t.isArchive() {
			linkers[t] = []*target{t}
		}
		c.spreadDeviceFlags(t, linkers[t])
	}
}

// linkCyclesWhole calls linkWhole for the static libraries of a link command that form
// a cycle. CMake repeats a library after one that depends on it, and repeats all
// libraries of a cycle, though it reports no edge to one of them.
func (c *converter) linkCyclesWhole(line []*target) {
	last, before := map[*target]int{}, map[*target]int{}
	for i, t := range line {
		if previous, seen := last[t]; seen {
			before[t] = previous
		}
		last[t] = i
	}
	for t, first := range before {
		between := line[first+1 : last[t]]
		explains := func(other *target) bool { return slices.Contains(other.Prerequisites, t.Target) }
		if t.isArchive() && slices.ContainsFunc(between, (*target).isArchive) && !slices.ContainsFunc(between, explains) {
			for _, member := range line[first:last[t]] {
				if _, repeated := before[member]; repeated {
					c.linkWhole(member)
				}
			}
		}
	}
}

// spreadDeviceFlags gives a target's SYCL units the device-link flags of the programs and shared libraries that it is in.
// CMake links a program's device code once, with the program's flags, and the rules link each rule's with its own.
func (c *converter) spreadDeviceFlags(t *target, linkers []*target) {
	var flags []flag
	for _, linker := range linkers {
		flags = add(flags, linker.deviceLink...)
		if t.hasSYCL() && !slices.Equal(linker.deviceLink, linkers[0].deviceLink) {
			c.noteLoss("These libraries are in programs with different flags for the device link, and got the flags of all. "+
				"Remove from their rules any that does not suit every program", t.Name)
		}
	}
	for _, u := range t.units {
		if u.sycl {
			u.flags["CXX"] = add(u.flags["CXX"], flags...)
		}
	}
}
