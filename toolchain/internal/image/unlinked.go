package image

import (
	"debug/elf"
	"strings"
)

// unlinkedImages returns the device bitcode in a fat object, as `icpx -fsycl -c`
// writes it: a section for each target, which no program loads.
func (d *decoder) unlinkedImages(file *elfFile) []Image {
	var images []Image
	var symbols map[string][]string
	for i := range file.sections {
		s := &file.sections[i]
		id, ok := strings.CutPrefix(s.name, imageSectionPrefix)
		if !ok || s.flags&elf.SHF_ALLOC != 0 || !d.charge(4*itemCost) {
			continue
		}
		if symbols == nil {
			symbols = d.deviceSymbols(file)
		}
		target, arch := splitBundleID(id)
		format, code := d.contents(target, s.data)
		if len(code) == 1 && code[0].Architecture == "" {
			code[0].Architecture = arch
		}
		img := newImage(target, format, code, len(s.data))
		for _, symbol := range symbols["sycl-"+id] {
			if isKernelSymbol(symbol) {
				img.Kernels = append(img.Kernels, d.kernel(symbol))
			}
		}
		images = append(images, img)
	}
	return images
}

// deviceSymbols returns the symbols that each bundle of a fat object defines.
func (d *decoder) deviceSymbols(file *elfFile) map[string][]string {
	symbols := map[string][]string{}
	table := file.section(".tgtsym")
	for offset := 0; table != nil && offset < len(table.data) && d.charge(itemCost); {
		entry := d.text(table.data, uint64(offset), 0, "a device symbol")
		offset += len(entry) + 1
		if bundle, symbol, ok := strings.Cut(entry, "."); ok {
			symbols[bundle] = append(symbols[bundle], symbol)
		}
	}
	return symbols
}

// splitBundleID takes "nvptx64-nvidia-cuda-sm_80" or "amdgcn-amd-amdhsa--gfx90a:xnack-"
// apart. The architecture may be absent.
func splitBundleID(id string) (target, arch string) {
	parts := strings.SplitN(id, "-", 4)
	if len(parts) == 4 {
		arch = strings.TrimPrefix(parts[3], "-")
	}
	return parts[0], arch
}
