package image

import (
	"bytes"
	"cmp"
	"debug/elf"
	"slices"
	"strings"
)

// A Usage is the registers and memory that one kernel uses on one architecture, as its compiler recorded them.
// A figure that the file does not give is nil.
type Usage struct {
	Architecture string `json:"architecture"`
	Kernel
	// Registers are 32 bits for each work-item; for Intel, the whole registers that a hardware thread is given.
	Registers *int `json:"registers"`
	// SpillBytes is what a work-item writes to memory for lack of registers.
	SpillBytes *int `json:"spill_bytes"`
	// PrivateBytes is a work-item's memory: its arrays, its stack and its spills.
	PrivateBytes *int `json:"private_bytes"`
	// LocalBytes is the part of a work-group's local memory whose size is fixed at compile time.
	LocalBytes *int `json:"local_bytes"`
	CodeBytes  *int `json:"code_bytes"`
	// ScalarRegisters and ScalarSpills are AMD's registers for a whole wavefront, and how many of them spilled.
	ScalarRegisters *int `json:"scalar_registers,omitempty"`
	ScalarSpills    *int `json:"scalar_spills,omitempty"`
	// SubGroupSize is the number of work-items in a hardware thread.
	SubGroupSize *int `json:"sub_group_size"`
}

// Measured is the usage of all the kernels in a file.
type Measured struct {
	// Kernels are sorted by architecture and name.
	Kernels []Usage `json:"kernels"`
	// Unmeasured lists the architectures whose code records no figures, such as spir64.
	Unmeasured []string `json:"unmeasured"`
}

// MeasureFile returns the usage of the kernels in the named file.
func MeasureFile(name string) (Measured, error) { return mapped(name, Measure) }

// Measure returns the usage of the kernels in what Read takes, or in a cubin,
// a code object, a zebin or a container of them. The result does not refer to data.
func Measure(data []byte) (Measured, error) {
	d := newDecoder(len(data))
	defer d.close()
	d.measures = true
	var images []Image
	machine := elf.EM_NONE
	if isELF(data) {
		machine = elf.Machine(d.record(data, 0, 64, "the ELF header").u16(18))
	}
	switch {
	case machine == elf.EM_CUDA:
		d.measureCubin("", data)
	case machine == elf.EM_AMDGPU:
		d.measureCodeObject("", data)
	case machine == machineIntelGT:
		d.intelGPUBinary(data)
	case bytes.HasPrefix(data, []byte(fatbinMagic)), bytes.HasPrefix(data, []byte(bundleMagic)), isCompressedBundle(data):
		format, code := d.contents("", data)
		images = append(images, newImage("", format, code, len(data)))
	default:
		images = d.hostFile(data)
	}
	if d.err != nil {
		return Measured{}, d.err
	}

	type key struct{ architecture, symbol string }
	present := map[key]bool{}
	for _, u := range d.usage {
		present[key{u.Architecture, u.Symbol}], present[key{u.Architecture, ""}] = true, true
	}
	// For NVIDIA and AMD the compiler adds a copy of a kernel for launches with an offset, which SYCL 2020 deprecates.
	kernels := slices.DeleteFunc(append([]Usage{}, d.usage...), func(u Usage) bool {
		original, isCopy := strings.CutSuffix(u.Symbol, "_with_offset")
		return isCopy && present[key{u.Architecture, original}]
	})
	slices.SortFunc(kernels, compareUsage)
	return Measured{
		// Several libraries, and several merged images, can hold one kernel.
		Kernels:    slices.CompactFunc(kernels, func(a, b Usage) bool { return compareUsage(a, b) == 0 }),
		Unmeasured: slices.DeleteFunc(Architectures(images), func(arch string) bool { return present[key{arch, ""}] }),
	}, nil
}

func compareUsage(a, b Usage) int {
	figures := func(u Usage) []*int {
		return []*int{u.Registers, u.SpillBytes, u.PrivateBytes, u.LocalBytes, u.CodeBytes}
	}
	unknown := figure(-1)
	return cmp.Or(
		strings.Compare(a.Architecture, b.Architecture), strings.Compare(a.Name, b.Name), strings.Compare(a.Symbol, b.Symbol),
		slices.CompareFunc(figures(a), figures(b), func(x, y *int) int { return *cmp.Or(x, unknown) - *cmp.Or(y, unknown) }),
	)
}

func figure[T int | uint64](n T) *int {
	value := int(n)
	return &value
}
