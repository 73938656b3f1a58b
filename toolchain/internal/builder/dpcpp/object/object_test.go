package object

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sample has the machine's assembler write an object with each kind of symbol.
func sample(t testing.TB) []byte {
	path := filepath.Join(t.TempDir(), "o")
	as := exec.Command("as", "-o", path)
	as.Stdin = strings.NewReader(`
.globl strong
strong: .byte 0
.weak inline
inline: .byte 0
.data
.globl variable
.type variable,@object
variable: .quad undefined
.bss
.zero 100000
`)
	if output, err := as.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func describe(t *testing.T, file []byte) (described []string) {
	symbols, err := Defined(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range symbols {
		if len(s.Name) > 0 {
			described = append(described, fmt.Sprintf("%s variable=%v strong=%v", s.Name, s.Variable, s.Strong))
		}
	}
	slices.Sort(described)
	return described
}

func TestDefinedSymbolsCanBeRenamedInPlace(t *testing.T) {
	file := sample(t)
	want := []string{"inline variable=false strong=false", "strong variable=false strong=true", "variable variable=true strong=true"}
	if got := describe(t, file); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	symbols, _ := Defined(file)
	copy(symbols[slices.IndexFunc(symbols, func(s Symbol) bool { return string(s.Name) == "inline" })].Name, "IN")
	if got := describe(t, file)[0]; !strings.HasPrefix(got, "INline ") {
		t.Errorf("the first symbol is now %s", got)
	}
}

func TestACutFileIsMalformed(t *testing.T) {
	file, r := sample(t), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		size := r.IntN(len(file))
		if symbols, err := Defined(file[:size]); !errors.Is(err, ErrMalformed) {
			t.Fatalf("the first %d bytes gave %v, %v", size, symbols, err)
		}
	}
}

func TestASliceMustLieInsideTheData(t *testing.T) {
	for bounds, want := range map[[2]uint64]string{{1, 2}: "bc true", {3, 0}: " true", {1, 3}: " false", {4, 0}: " false", {2, math.MaxUint64}: " false"} {
		part, ok := Slice([]byte("abc"), bounds[0], bounds[1])
		if got := fmt.Sprintf("%s %v", part, ok); got != want {
			t.Errorf("%v: got %q, want %q", bounds, got, want)
		}
	}
}

func FuzzDefined(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		symbols, _ := Defined(file)
		for _, s := range symbols {
			if !bytes.Contains(file, s.Name) || bytes.IndexByte(s.Name, 0) >= 0 {
				t.Errorf("%q is not a name in the file", s.Name)
			}
		}
	})
}
