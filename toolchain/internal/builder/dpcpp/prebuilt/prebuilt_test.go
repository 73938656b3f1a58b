package prebuilt

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fatObject has the machine's assembler write an object with the sections of a fat one.
func fatObject(t testing.TB, flags string, code map[string]string) []byte {
	source := ".section .tgtsym\n.ascii \"kernel\"\n"
	for target, data := range code {
		source += fmt.Sprintf(".section \"%s%s\",%q\n.ascii %q\n", sectionPrefix, target, flags, data)
	}
	path := filepath.Join(t.TempDir(), "o")
	as := exec.Command("as", "-o", path)
	as.Stdin = strings.NewReader(source)
	if output, err := as.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func archive(members ...[]byte) []byte {
	file := []byte(archiveMagic)
	for _, member := range members {
		file = append(fmt.Appendf(file, "%-48s%-10d`\n", "member.o/", len(member)), member...)
		file = append(file, "\n"[:len(member)%2]...)
	}
	return file
}

const spirv, ampere = "spir64-unknown-unknown", "nvptx64-nvidia-cuda-sm_80"

func TestEachTargetGetsItsCodeOrLearnsWhatThereIs(t *testing.T) {
	var c Contents
	if err := c.Add(archive([]byte("odd"), fatObject(t, "e", map[string]string{spirv: "BC1", ampere: "BC2"}), fatObject(t, "e", map[string]string{spirv: "BC3"}))); err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]string{
		spirv:                       "BC1 BC3<nil>",
		ampere:                      "BC2<nil>",
		"nvptx64-nvidia-cuda-sm_90": "it has device code only for nvptx64 sm_80, spir64",
	} {
		code, err := c.For("sycl-" + target)
		if got := string(bytes.Join(code, []byte(" "))) + fmt.Sprint(err); got != want {
			t.Errorf("for %s got %q, want %q", target, got, want)
		}
	}
}

func TestLinkedImagesServeOnlyTheirArchitectures(t *testing.T) {
	var c Contents
	if err := c.Add(fatObject(t, "a", map[string]string{"amdgcn": "hipv4-amdgcn-amd-amdhsa--gfx90a"})); err != nil || !c.HasImageObject {
		t.Fatalf("%v, %+v", err, c)
	}
	if _, err := c.For("sycl-amdgcn-amd-amdhsa-gfx90a"); err != nil {
		t.Error(err)
	}
	if _, err := c.For("sycl-amdgcn-amd-amdhsa-gfx942"); err == nil || !strings.HasSuffix(err.Error(), "amdgcn gfx90a") {
		t.Errorf("for another GPU the error is %v", err)
	}
}

func TestFormsThatCannotBeLinkedAreRefused(t *testing.T) {
	if err := new(Contents).Add([]byte("__CLANG_OFFLOAD_BUNDLE__\x02")); !errors.Is(err, ErrUnreadable) {
		t.Errorf("for an object from -flto the error is %v", err)
	}
}

func TestCodeIsNeverLostFromACutFile(t *testing.T) {
	whole := fatObject(t, "e", map[string]string{spirv: "BC1"})
	r := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		var c Contents
		size := 6 + r.IntN(len(whole)-6)
		if err := c.Add(archive(whole[:size])); err == nil {
			t.Fatalf("the first %d bytes gave %+v", size, c)
		}
	}
}

func FuzzAdd(f *testing.F) {
	f.Add(archive(fatObject(f, "e", map[string]string{spirv: "BC1"}), fatObject(f, "a", map[string]string{"nvptx64": "P"})))
	f.Fuzz(func(t *testing.T, file []byte) {
		var c Contents
		_ = c.Add(file)
		code, _ := c.For("sycl-" + ampere)
		for _, part := range code {
			if !bytes.Contains(file, part) {
				t.Errorf("%q is not in the file", part)
			}
		}
	})
}
