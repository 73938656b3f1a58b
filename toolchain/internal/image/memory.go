package image

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"
)

// memory is a file as it would be once loaded, so that its pointers can be
// followed. An object has no addresses yet; its file offsets serve as such.
type memory struct {
	*decoder
	regions []region // by address
	fixups  []fixup  // by address
}

type region struct {
	address uint64
	section *section
}

// A fixup is a pointer that the linker or loader fills in.
type fixup struct{ address, value uint64 }

const (
	relocationSize = 24
	symbolSize     = 24
)

func (d *decoder) load(file *elfFile) *memory {
	m := &memory{decoder: d}
	var extendedIndexes []byte
	for i := range file.sections {
		switch s := &file.sections[i]; {
		case s.kind == elf.SHT_SYMTAB_SHNDX:
			extendedIndexes = s.data
		case s.loaded() && file.kind == elf.ET_REL:
			m.regions = append(m.regions, region{s.offset, s})
		case s.loaded():
			m.regions = append(m.regions, region{s.address, s})
		}
	}
	for i := range file.sections {
		switch s := &file.sections[i]; {
		case s.kind != elf.SHT_RELA:
		case file.kind == elf.ET_REL:
			m.addLinkerFixups(file, s, extendedIndexes)
		case s.loaded():
			m.addLoaderFixups(s)
		}
	}
	slices.SortFunc(m.regions, func(a, b region) int { return cmp.Compare(a.address, b.address) })
	slices.SortFunc(m.fixups, func(a, b fixup) int { return cmp.Compare(a.address, b.address) })
	return m
}

// addLoaderFixups reads relative relocations. Packed ones (RELR) need no
// reading, as their values stand in place.
func (m *memory) addLoaderFixups(table *section) {
	for r := record(table.data); len(r) >= relocationSize && m.charge(relocationSize); r = r[relocationSize:] {
		if elf.R_X86_64(r.u32(8)) == elf.R_X86_64_RELATIVE {
			m.fixups = append(m.fixups, fixup{r.u64(0), r.u64(16)})
		}
	}
}

func (m *memory) addLinkerFixups(file *elfFile, table *section, extendedIndexes []byte) {
	count := uint64(len(file.sections))
	if table.info >= count || !file.sections[table.info].loaded() {
		return
	}
	base, symbols := file.sections[table.info].offset, file.contents(table.link)
	for r := record(table.data); len(r) >= relocationSize && m.charge(relocationSize); r = r[relocationSize:] {
		if elf.R_X86_64(r.u32(8)) != elf.R_X86_64_64 {
			continue
		}
		symbol := m.record(symbols, r.u32(12)*symbolSize, symbolSize, "a symbol")
		index := symbol.u16(6)
		if index == uint64(elf.SHN_XINDEX) {
			index = m.record(extendedIndexes, r.u32(12)*4, 4, "a symbol's section index").u32(0)
		} else if index >= uint64(elf.SHN_LORESERVE) {
			continue
		}
		if index != uint64(elf.SHN_UNDEF) && index < count {
			m.fixups = append(m.fixups, fixup{base + r.u64(0), file.sections[index].offset + symbol.u64(8) + r.u64(16)})
		}
	}
}

// at returns the section that holds address and its bytes from there on, or nil.
func (m *memory) at(address uint64) (*section, []byte) {
	i := sort.Search(len(m.regions), func(i int) bool { return m.regions[i].address > address })
	if i == 0 {
		return nil, nil
	}
	r := m.regions[i-1]
	if offset := address - r.address; offset < uint64(len(r.section.data)) {
		return r.section, r.section.data[offset:]
	}
	return nil, nil
}

// fixupAt returns the value that is filled in at address, if one is.
func (m *memory) fixupAt(address uint64) (uint64, bool) {
	i, found := slices.BinarySearchFunc(m.fixups, address, func(f fixup, address uint64) int { return cmp.Compare(f.address, address) })
	if !found {
		return 0, false
	}
	return m.fixups[i].value, true
}

// pointer returns the pointer stored at address.
func (m *memory) pointer(address uint64) uint64 {
	if value, ok := m.fixupAt(address); ok {
		return value
	}
	return m.recordAt(address, 8, "a pointer").u64(0)
}

func (m *memory) recordAt(address, n uint64, what string) record {
	_, data := m.at(address)
	return m.record(data, 0, n, what)
}

// stringVia returns the C string that the pointer at address points to.
func (m *memory) stringVia(address uint64, what string) string {
	_, data := m.at(m.pointer(address))
	return m.text(data, 0, 0, what)
}

// rangeVia returns the start and the bytes of the range that the two pointers at address bound.
func (m *memory) rangeVia(address uint64, what string) (uint64, []byte) {
	begin, end := m.pointer(address), m.pointer(address+8)
	_, data := m.at(begin)
	return begin, m.slice(data, 0, end-begin, what)
}
