package image

import (
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file reads the structures that clang-offload-wrapper emits and the SYCL
// runtime registers at start-up. They have no section or symbol of their own
// that survives stripping, so they are found by their shape.

// imageSectionPrefix starts the name of each section that holds device code.
const imageSectionPrefix = "__CLANG_OFFLOAD_BUNDLE__sycl-"

// An image descriptor starts with a 16-bit version, an offload kind and a
// format, padded to 8 bytes. Pointers follow.
const (
	offloadKindSYCL  = 4
	formatCompressed = 4 // the highest format

	descriptorTarget = 8 // offset of the pointer to the target's name

	// Offsets of three pairs of pointers, from the first of them.
	descriptorCode         = 0
	descriptorEntries      = 16
	descriptorPropertySets = 32
	descriptorRangesSize   = 48
)

// rangesOffset returns where a descriptor with this first word keeps its pairs
// of pointers, or 0 if no descriptor starts so.
func rangesOffset(word uint64) uint64 {
	if word>>16&0xff != offloadKindSYCL || word>>24 > formatCompressed {
		return 0
	}
	switch word & 0xffff {
	case 1, 2:
		return 48
	case 3: // has no manifest
		return 32
	}
	return 0
}

func (s *section) holdsImages() bool {
	return s != nil && s.loaded() && strings.HasPrefix(s.name, imageSectionPrefix)
}

// registeredImages returns the images that a program would register with the runtime.
func (d *decoder) registeredImages(file *elfFile) []Image {
	if d.err != nil || !slices.ContainsFunc(file.sections, func(s section) bool { return s.holdsImages() }) {
		return nil
	}
	if file.machine != elf.EM_X86_64 {
		d.failf("device images can be read only from x86-64 files, and this one is for %v", file.machine)
		return nil
	}
	m := d.load(file)
	var images []Image
	for _, r := range m.regions {
		s := r.section
		if s.kind != elf.SHT_PROGBITS || s.flags&elf.SHF_EXECINSTR != 0 || s.holdsImages() || !d.charge(len(s.data)/8) {
			continue
		}
		for offset := 0; offset+8 <= len(s.data) && d.err == nil; offset += 8 {
			word := record(s.data).u64(offset)
			ranges := rangesOffset(word)
			if ranges == 0 || offset+int(ranges)+descriptorRangesSize > len(s.data) {
				continue
			}
			descriptor := r.address + uint64(offset)
			if code, _ := m.at(m.pointer(descriptor + ranges + descriptorCode)); code.holdsImages() {
				images = append(images, m.image(descriptor, descriptor+ranges, word>>24 == formatCompressed))
				if d.err != nil {
					d.err = fmt.Errorf("device image %d: %w", len(images), d.err)
				}
			}
		}
	}
	if len(images) == 0 {
		d.failf("it holds device code but no description of it that this version can read: the file is damaged or its compiler too new")
	}
	return images
}

func (m *memory) image(descriptor, ranges uint64, compressed bool) Image {
	m.charge(4 * itemCost)
	target := m.stringVia(descriptor+descriptorTarget, "the target's name")
	_, stored := m.rangeVia(ranges+descriptorCode, "the code")
	data := stored
	if compressed {
		data = m.inflateZstd(stored)
	}
	props := m.properties(ranges + descriptorPropertySets)
	format, code := m.contents(target, data)
	if len(code) == 1 && code[0].Architecture == "" && target == TargetIntelGPU {
		code[0].Architecture = strings.TrimPrefix(props.compileTarget, "intel_gpu_")
	}

	img := newImage(target, format, code, len(stored))
	img.Linked = true
	img.Compressed = compressed || isCompressedBundle(data)
	img.Aspects, img.CompileTarget = props.aspects, props.compileTarget
	for _, symbol := range m.entries(ranges + descriptorEntries) {
		if !props.exported[symbol] && !isFunctionSymbol(symbol) {
			img.Kernels = append(img.Kernels, m.kernel(symbol))
		}
	}
	return img
}

// entries returns the symbols in an image's table of entry points.
func (m *memory) entries(pointers uint64) []string {
	begin, table := m.rangeVia(pointers, "the table of kernels")
	// The older entry has its name second. The newer has a version of 1 there.
	size, name := 32, uint64(8)
	if _, isPointer := m.fixupAt(begin + 8); !isPointer && len(table) >= 56 {
		if word := record(table).u64(8); word&0xffff == 1 && word>>16 <= 8 {
			size, name = 56, 24
		}
	}
	var symbols []string
	for offset := 0; offset+size <= len(table) && m.charge(itemCost); offset += size {
		symbols = append(symbols, m.stringVia(begin+uint64(offset)+name, "a kernel's name"))
	}
	return symbols
}

// properties are the parts of an image's property sets that say where it runs
// and which of its entry points are not kernels.
type properties struct {
	aspects       []string
	compileTarget string
	exported      map[string]bool
}

func (m *memory) properties(pointers uint64) properties {
	const setSize, propertySize = 24, 32
	props := properties{exported: map[string]bool{}}
	firstSet, sets := m.rangeVia(pointers, "the property sets")
	for i := 0; i+setSize <= len(sets) && m.charge(itemCost); i += setSize {
		set := firstSet + uint64(i)
		setName := m.stringVia(set, "a property set's name")
		first, list := m.rangeVia(set+8, "a property set")
		for j := 0; j+propertySize <= len(list) && m.charge(itemCost); j += propertySize {
			property := first + uint64(j)
			switch setName {
			case "SYCL/exported symbols":
				props.exported[m.stringVia(property, "a property's name")] = true
			case "SYCL/device requirements":
				switch m.stringVia(property, "a property's name") {
				case "aspects":
					props.aspects = aspectNames(m.byteArray(property))
				case "compile_target":
					props.compileTarget = string(m.byteArray(property))
				}
			}
		}
	}
	return props
}

// byteArray returns a property's value, less the bit count that precedes it.
func (m *memory) byteArray(property uint64) []byte {
	size := m.recordAt(property+24, 8, "a property's size").u64(0)
	_, data := m.at(m.pointer(property + 8))
	value := m.slice(data, 8, size-8, "a property's value")
	if !m.charge(8 * len(value)) {
		return nil
	}
	return value
}

// kernelAspects are the values of sycl::aspect that kernels commonly need.
var kernelAspects = map[uint64]string{
	1: "cpu", 2: "gpu", 3: "accelerator", 5: "fp16", 6: "fp64", 9: "image", 28: "atomic64",
	41: "ext_intel_legacy_image", 42: "ext_oneapi_bindless_images", 53: "ext_intel_esimd", 58: "ext_intel_matrix",
}

func aspectNames(list record) []string {
	var names []string
	for ; len(list) >= 4; list = list[4:] {
		name, ok := kernelAspects[list.u32(0)]
		if !ok {
			name = strconv.FormatUint(list.u32(0), 10)
		}
		names = append(names, name)
	}
	return names
}
