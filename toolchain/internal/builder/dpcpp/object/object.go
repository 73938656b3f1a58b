// Package object reads the sections and symbols of host objects, as parts of the file that can be changed in place.
package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
)

// ErrMalformed is the error for a file whose parts do not fit in it.
var ErrMalformed = errors.New("the file is cut short or damaged")

// A Section is a part of a file.
type Section struct {
	elf.SectionHeader
	Data []byte
}

// Sections returns those of an ELF file.
func Sections(file []byte) ([]Section, error) {
	parsed, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		return nil, ErrMalformed
	}
	var sections []Section
	for _, s := range parsed.Sections {
		data, ok := Slice(file, s.Offset, s.FileSize)
		if !ok && s.Type != elf.SHT_NOBITS {
			return nil, ErrMalformed
		}
		sections = append(sections, Section{s.SectionHeader, data})
	}
	return sections, nil
}

// A Symbol is defined by an object.
type Symbol struct {
	Name     []byte // lies in the file, so that changing it renames the symbol
	Variable bool
	Strong   bool // no other object may define it
}

// Defined lists the symbols that a 64-bit object defines.
func Defined(file []byte) ([]Symbol, error) {
	sections, err := Sections(file)
	var symbols []Symbol
	for _, table := range sections {
		for entry := table.Data; table.Type == elf.SHT_SYMTAB && len(entry) >= elf.Sym64Size; entry = entry[elf.Sym64Size:] {
			offset, info, section := binary.LittleEndian.Uint32(entry), entry[4], binary.LittleEndian.Uint16(entry[6:])
			if int(table.Link) >= len(sections) || int(offset) > len(sections[table.Link].Data) {
				return nil, ErrMalformed
			}
			if section != 0 {
				name, _, _ := bytes.Cut(sections[table.Link].Data[offset:], []byte{0})
				symbols = append(symbols, Symbol{name, elf.ST_TYPE(info) == elf.STT_OBJECT, elf.ST_BIND(info) == elf.STB_GLOBAL})
			}
		}
	}
	return symbols, err
}

// Slice returns a part of data, and whether all of it is there.
func Slice(data []byte, offset, size uint64) ([]byte, bool) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset:][:size], true
}
