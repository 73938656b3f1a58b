package image

import (
	"debug/elf"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func fatObject() []byte {
	bundle := func(id string) section {
		return section{name: "__CLANG_OFFLOAD_BUNDLE__" + id, kind: elf.SHT_PROGBITS, data: []byte(bitcodeMagic)}
	}
	return writeELF(elf.ET_REL, elf.EM_X86_64, 0,
		bundle("sycl-amdgcn-amd-amdhsa-gfx90a:xnack-"), bundle("sycl-spir64-unknown-unknown"), bundle("host-x86_64-unknown-linux-gnu"),
		section{name: ".tgtsym", kind: elf.SHT_PROGBITS, data: []byte("sycl-spir64-unknown-unknown._ZTS4Fill\x00sycl-spir64-unknown-unknown._Z6helperv\x00")})
}

func TestFatObjectHoldsUnlinkedBitcode(t *testing.T) {
	got, err := Read(fatObject())
	want := []Image{
		{Vendor: "amd", Target: "amdgcn", Format: "llvm-bitcode", Architectures: []string{"gfx90a:xnack-"},
			Code: []Code{{"llvm-bitcode", "gfx90a:xnack-", 4}}, Size: 4, Kernels: []Kernel{}},
		{Vendor: "any", Target: "spir64", Format: "llvm-bitcode", Architectures: []string{"spir64"},
			Code: []Code{{"llvm-bitcode", "spir64", 4}}, Size: 4, Kernels: []Kernel{{"Fill", "_ZTS4Fill"}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("error %v\n got %+v\nwant %+v", err, got, want)
	}
}

func TestKernelNames(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZTSN4demo4FillIdEE":       "demo::Fill<double>",
		"_ZTSZ4mainEUlvE_":          "main::{lambda()#1}",
		"_Z19__sycl_kernel_saxpyPf": "saxpy(float*)",
		"q7XaZL3runvEUlvE_":         "run()::{lambda()#1}",
		"saxpy":                     "saxpy",
		"_ZTSnot mangled":           "_ZTSnot mangled",
	} {
		if got := kernelName(symbol); got != want {
			t.Errorf("kernelName(%q) = %q, want %q", symbol, got, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	program := func(img wrapped) []byte { return writeHostFile(elf.ET_DYN, 2, []wrapped{img}) }
	fatbin := writeFatbin([]Code{{"cubin", "sm_80", 64}})
	whole := program(wrapped{stored: fatbin})
	// A zstd frame that announces one terabyte.
	bomb := pack("\x28\xb5\x2f\xfd\xe0", uint64(1<<40), "\x01\x00\x00")
	code := section{name: imageSectionPrefix + "spir64", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC, data: []byte(spirvMagic)}

	for want, data := range map[string][]byte{
		"the file is empty":                      {},
		`not an ELF executable`:                  []byte("#!/bin/sh\n"),
		"thin archive":                           []byte(thinArchiveMagic),
		"not a 64-bit little-endian":             pack("\x7fELF\x01\x01", [58]byte{}),
		"no section headers":                     pack("\x7fELF\x02\x01", [58]byte{}),
		"truncated or damaged: the section":      whole[:len(whole)/2],
		`member "a.o": truncated`:                writeArchive(member{"a.o", whole[:100]}),
		"image 1: truncated or damaged: the fat": program(wrapped{stored: fatbin[:70]}),
		"damaged compressed data":                program(wrapped{stored: fatbin, zstd: true}),
		"more than 512 MiB":                      program(wrapped{stored: bomb, zstd: true}),
		"no description of it":                   writeELF(elf.ET_DYN, elf.EM_X86_64, 0, code),
		"EM_AARCH64":                             writeELF(elf.ET_DYN, elf.EM_AARCH64, 0, code),
		"--offload-new-driver":                   writeELF(elf.ET_REL, elf.EM_X86_64, 0, section{name: ".llvm.offloading"}),
	} {
		name := filepath.Join(t.TempDir(), "input")
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(name); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error with the file's name and %q", err, want)
		}
	}
}

func TestOnlyRegularFilesAreOpened(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{dir, fifo} {
		if _, err := ReadFile(name); err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Here 5,000 sections share a name of 1 MiB, which would take 5 GiB to copy.
func TestRepeatedNamesTakeBoundedMemory(t *testing.T) {
	sections := make([]section, 5000)
	sections[0].name = strings.Repeat("x", 1<<20)
	data := writeELF(elf.ET_REL, elf.EM_X86_64, 0, sections...)
	table := data[record(data).u64(40):]
	for i := range sections {
		copy(table[(i+1)*sectionHeaderSize:], table[sectionHeaderSize:][:4])
	}

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Read(data)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "far more data") {
		t.Errorf("got %v", err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 64<<20 {
		t.Errorf("allocated %d MiB", used>>20)
	}
}

func TestAnExternalFunctionIsNoKernel(t *testing.T) {
	for symbol, want := range map[string]bool{"_Z6bin_offi": true, "_ZTS4Fill": false, "gAKKZL1fvEUlvE_": false, "_Z17__sycl_kernel_addPi": false} {
		if got := isFunctionSymbol(symbol); got != want {
			t.Errorf("%s: got %v", symbol, got)
		}
	}
}
