package kernels

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/object"
)

func noBitcode() ([]byte, error) { return nil, nil }

func TestBitcodeIsAskedForOnlyIfANameDoesNotTell(t *testing.T) {
	local, undecided, shared := Kernel{Name: localName}, Kernel{Name: undecidedName}, Kernel{Name: sharedName}
	freeFunction := Kernel{Name: "_Z19__sycl_kernel_L3runEPf"}
	failure := errors.New("the compiler fails")
	fail := func() ([]byte, error) { return nil, failure }
	if got, err := FileLocal([]Kernel{shared, local, freeFunction}, fail); err != nil || !slices.Equal(got, []Kernel{local}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := FileLocal([]Kernel{undecided}, fail); !errors.Is(err, failure) {
		t.Errorf("the error is %v", err)
	}
	if got, err := FileLocal([]Kernel{shared, undecided}, noBitcode); err != nil || !slices.Equal(got, []Kernel{undecided}) {
		t.Errorf("with bitcode that does not tell either, got %v, %v", got, err)
	}
}

func TestHostAndDeviceAgreeOnRenamedKernels(t *testing.T) {
	local, shared := Kernel{Name: localName}, Kernel{Name: sharedName}
	r, names := rand.New(rand.NewPCG(3, 4)), map[string]bool{}
	for range 200 {
		code, text := Rename([]byte(local.Name+shared.Name), header(local, shared), []Kernel{local}, Tag(r.Uint64()))
		listed, err := Parse(text)
		if err != nil || len(listed) != 2 || strings.Count(text, "internal_linkage") != 1 {
			t.Fatalf("%v; the header is\n%s", err, text)
		}
		if string(code) != listed[0].Name+shared.Name || listed[1].Name != shared.Name {
			t.Fatalf("the bitcode is %q and the header has %v", code, listed)
		}
		if renamed := listed[0]; !renamed.IsTagged() || renamed.Untagged() != local.Name || len(renamed.Name) != len(local.Name) || isDigit(renamed.Name[0]) {
			t.Fatalf("the new name is %s", renamed.Name)
		}
		names[listed[0].Name] = true
	}
	if len(names) != 200 {
		t.Errorf("200 files got %d names", len(names))
	}
}

func isDigit(c byte) bool { return strings.IndexByte(digits, c) >= 0 }

func TestOnlySYCLsTemplatesOnAFunctionsTypesAreSeparated(t *testing.T) {
	cases := []struct {
		symbol, binding, kind string
		separated             bool
	}{
		{"_ZN4sycl3_V113getKernelNameI4NameEEv", "weak", "function", true},
		{"_ZNK4sycl3_V17handler3runI4NameEEv", "weak", "function", true},
		{"_ZZN4sycl3_V15cacheI4NameEEvE4kept", "weak", "object", true},
		{"_ZN4sycl3_V13runIN12_GLOBAL__N_14ModeEEEv", "weak", "function", true},
		{"_ZN4sycl3_V13runIP8ParticleEEv", "weak", "function", false},
		{"_ZN4sycl3_V15valueI4NameEE", "weak", "object", false},
		{"_ZN4sycl3_V16strongI4NameEEv", "globl", "function", false},
		{"_ZN4user3runI4NameEEvN4sycl3_V15queueE", "weak", "function", false},
	}
	var source string
	for _, c := range cases {
		source += fmt.Sprintf(".%[2]s %[1]s\n.type %[1]s,@%[3]s\n%[1]s: .byte 0\n", c.symbol, c.binding, c.kind)
	}
	path := filepath.Join(t.TempDir(), "o")
	as := exec.Command("as", "-o", path)
	as.Stdin = strings.NewReader(source)
	if output, err := as.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	launched := []Kernel{{Name: "Tag1ZL3runvE4Name"}, {Name: "_ZTS4FillIP8ParticleE"}, {Name: "Tag11KILN12_GLOBAL__N_14ModeE0EE"}}
	if err := SeparateTemplates(file, launched, "Tag1"); err != nil {
		t.Fatal(err)
	}
	symbols, err := object.Defined(file)
	for _, c := range cases {
		want := c.symbol
		if c.separated {
			want = strings.Replace(want, "4sycl", "4Tag1", 1)
		}
		if !slices.ContainsFunc(symbols, func(s object.Symbol) bool { return string(s.Name) == want }) {
			t.Errorf("the object lacks %s: %v", want, err)
		}
	}
}
