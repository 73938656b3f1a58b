// Package object reads the sections and symbols of host objects.
//
// It reads ELF itself because debug/elf would bring DWARF and two decompressors
// into the builder, which every user compiles.
package object

import (
	"bytes"
	"encoding/binary"
	"errors"
)

var le = binary.LittleEndian

// ErrMalformed is the error for a file whose parts do not fit in it.
var ErrMalformed = errors.New("the file is cut short or damaged")

// A Section is a part of a file.
type Section struct {
	Name       string
	kind, link uint32
	Loaded     bool
	Data       []byte
}

// A Symbol is defined by an object.
type Symbol struct {
	Name     []byte // lies in the file, so that changing it renames the symbol
	Variable bool
	Strong   bool // no other object may define it
}

// Defined lists the symbols that an object defines.
func Defined(file []byte) ([]Symbol, error) {
	const symbolTable, entrySize, variableType, globalBinding = 2, 24, 1, 1
	sections, err := Sections(file)
	var symbols []Symbol
	for _, table := range sections {
		for entry := table.Data; table.kind == symbolTable && len(entry) >= entrySize; entry = entry[entrySize:] {
			if int(table.link) >= len(sections) || int(le.Uint32(entry)) > len(sections[table.link].Data) {
				return nil, ErrMalformed
			}
			if le.Uint16(entry[6:]) != 0 {
				name, _, _ := bytes.Cut(sections[table.link].Data[le.Uint32(entry):], []byte{0})
				symbols = append(symbols, Symbol{name, entry[4]&0xf == variableType, entry[4]>>4 == globalBinding})
			}
		}
	}
	return symbols, err
}

// Sections reads the section table of a 64-bit, little-endian ELF file.
func Sections(file []byte) ([]Section, error) {
	const headerSize, entrySize, noBits, loadedFlag, extendedIndex, longestName = 64, 64, 8, 2, 0xffff, 256
	if len(file) < headerSize {
		return nil, ErrMalformed
	}
	start, count, namesIndex := le.Uint64(file[40:]), uint64(le.Uint16(file[60:])), uint64(le.Uint16(file[62:]))
	if start == 0 {
		return nil, nil
	}
	first, ok := Slice(file, start, entrySize)
	if !ok {
		return nil, ErrMalformed
	}
	// The first entry holds the numbers that are too large for the header.
	if count == 0 {
		count = uint64(le.Uint32(first[32:]))
	}
	if namesIndex == extendedIndex {
		namesIndex = uint64(le.Uint32(first[40:]))
	}
	table, ok := Slice(file, start, count*entrySize)
	if !ok || namesIndex >= count {
		return nil, ErrMalformed
	}
	contents := func(entry []byte) ([]byte, bool) {
		if le.Uint32(entry[4:]) == noBits {
			return nil, true
		}
		return Slice(file, le.Uint64(entry[24:]), le.Uint64(entry[32:]))
	}
	names, _ := contents(table[namesIndex*entrySize:])
	sections := []Section{{}} // the first entry stands for no section
	for table = table[entrySize:]; len(table) > 0; table = table[entrySize:] {
		data, ok := contents(table)
		offset := int(le.Uint32(table))
		if !ok || offset > len(names) {
			return nil, ErrMalformed
		}
		name, _, _ := bytes.Cut(names[offset:min(offset+longestName, len(names))], []byte{0})
		sections = append(sections, Section{string(name), le.Uint32(table[4:]), le.Uint32(table[40:]), le.Uint64(table[8:])&loadedFlag != 0, data})
	}
	return sections, nil
}

// Slice returns a part of data, and whether all of it is there.
func Slice(data []byte, offset, size uint64) ([]byte, bool) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset:][:size], true
}
