package merge

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func target(name, flag string, modules ...Module) *Images {
	return &Images{Target: name, Flags: []string{"-kind=sycl", "-target=" + flag}, Modules: modules}
}

func TestOnlyNVIDIAAndAMDAreMerged(t *testing.T) {
	module := func(code []byte) Module { return Module{Code: code, Symbols: []string{"kernel"}} }
	targets := []*Images{
		target("spir64", "spir64", module(nil)),
		target("sm_90", "nvptx64", module(fatbin("90"))),
		target("gfx90a", "amdgcn", module(bundle("gfx90a", nil))),
		target("sm_80", "nvptx64", module(fatbin("80"))),
		target("gfx942", "amdgcn", module(bundle("gfx942", nil))),
		target("pvc", "spir64_gen", module(nil)),
		target("bmg_g21", "spir64_gen", module(nil)),
	}
	got, err := Targets(targets)
	if err != nil || len(got) != 5 {
		t.Fatalf("got %d targets, %v", len(got), err)
	}
	if got[0] != targets[0] || got[3] != targets[5] || got[4] != targets[6] {
		t.Error("SPIR-V and Intel images did not stay as they were")
	}
	if code := got[1].Modules[0].Code; !bytes.Equal(code, fatbin("9080")) {
		t.Errorf("NVIDIA's image is %q", code)
	}
	if entries, err := readBundle(got[2].Modules[0].Code); err != nil || len(entries) != 3 {
		t.Errorf("AMD's image holds %q, %v", entries, err)
	}
}

func TestOnlyTheFirstLinkOffersASharedKernel(t *testing.T) {
	module := func(code string, kernels ...string) Module { return Module{[]byte(code), "of " + code, kernels} }
	second := target("spir64", "spir64", module("c", "template", "own"), module("d", "template"), module("globals"))
	got := Links([]*Images{target("spir64", "spir64", module("a", "template", "twin"), module("b", "twin")), second})
	// Within one link, the compiler has its reasons for offering a kernel twice.
	want := target("", "spir64", module("a", "template", "twin"), module("b", "twin"), module("c", "own"), module("globals"))
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(second.Modules[0].Symbols, []string{"template", "own"}) {
		t.Errorf("the input became %q", second)
	}
	if got := Links(nil); got != nil {
		t.Errorf("no links gave %q", got)
	}
}

func TestModulesWithoutKernelsAreKept(t *testing.T) {
	got, err := Targets([]*Images{
		target("sm_80", "nvptx64", Module{fatbin("80"), realProperties, nil}),
		target("sm_90", "nvptx64", Module{fatbin("90"), realProperties, nil}),
	})
	if err != nil {
		t.Fatal(err)
	}
	if m := got[0].Modules; len(m) != 1 || !bytes.Equal(m[0].Code, fatbin("8090")) || m[0].Properties != realProperties || len(m[0].Symbols) > 0 {
		t.Errorf("got %q", m)
	}
}

// However each architecture splits the kernels, a kernel must be offered once,
// by an image that has its module of each architecture and its own metadata.
func TestAnySplitGivesEachKernelOneImage(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 300 {
		kernels := 1 + r.IntN(8)
		code := map[string]string{}
		var targets []*Images
		for arch := range 2 + r.IntN(3) {
			modules := make([]Module, 1+r.IntN(3))
			for _, k := range r.Perm(kernels) {
				i, kernel := r.IntN(len(modules)), fmt.Sprint("k", k)
				entries := fmt.Sprintf("<%d.%d>", arch, i)
				code[kernel] += entries
				modules[i].Code = fatbin(entries)
				modules[i].Symbols = append(modules[i].Symbols, kernel)
				modules[i].Properties += fmt.Sprintf("[%s]\n%s@reqd_work_group_size=%s\n", metadataSection, kernel, numbers(uint32(k)))
			}
			modules = slices.DeleteFunc(modules, func(m Module) bool { return m.Code == nil })
			targets = append(targets, target(fmt.Sprint(arch), "nvptx64", modules...))
		}

		merged, err := Targets(targets)
		if err != nil {
			t.Fatal(err)
		}
		offered, images := map[string]bool{}, map[string]bool{}
		for _, module := range merged[0].Modules {
			p := parseProperties(module.Properties)
			for _, kernel := range module.Symbols {
				if offered[kernel] || !bytes.Equal(module.Code, fatbin(code[kernel])) {
					t.Fatalf("%s, in %s, is offered by %q", kernel, code[kernel], merged[0].Modules)
				}
				offered[kernel] = true
				if p.values[key{metadataSection, kernel + "@reqd_work_group_size"}] == "" || len(p.keys) != len(module.Symbols) {
					t.Fatalf("the image of %q has:\n%s", module.Symbols, module.Properties)
				}
			}
			images[string(module.Code)] = true
		}
		if len(offered) != kernels || len(images) != len(merged[0].Modules) {
			t.Fatalf("%d kernels became %q", kernels, merged[0].Modules)
		}
	}
}
