// Package bitstream reads LLVM's container, which holds bitcode and precompiled headers.
package bitstream

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A Record is one entry of a block. Its blob is part of the file's bytes.
type Record struct {
	Code   uint64
	Fields []uint64
	Blob   []byte
}

// A Block is a run of records and further blocks.
type Block struct {
	ID    uint64
	width int // of an entry's tag
	data  []byte
	// shared holds the abbreviations that every block of an ID starts with.
	shared map[uint64][][]operand
}

// The block that defines abbreviations for other blocks, and its record that says for which.
const (
	infoBlock   = 0
	selectBlock = 1
)

// The tags that start an entry. Higher ones select an abbreviation.
const (
	tagEnd = iota
	tagBlock
	tagAbbreviation
	tagPlainRecord
	tagFirstAbbreviated
)

// An operand says how an abbreviation stores one field.
type operand struct {
	encoding int
	value    uint64 // a literal, or a width
}

const (
	encodingLiteral = iota
	encodingFixed
	encodingVariable
	encodingArray
	encodingChar6
	encodingBlob
)

var errMalformed = errors.New("malformed bitstream")

// TopLevel returns the contents of a file, which starts with a four-byte magic number.
func TopLevel(file []byte) Block {
	return Block{width: 2, data: file[min(4, len(file)):]}
}

// Read calls visit with each record, and returns the blocks directly inside. A
// record's fields are valid only during the call.
func (b Block) Read(visit func(Record)) ([]Block, error) {
	return b.read(visit, nil)
}

// readInfo returns the shared abbreviations that an info block defines.
func (b Block) readInfo() (map[uint64][][]operand, error) {
	shared, id := map[uint64][][]operand{}, uint64(infoBlock)
	_, err := b.read(func(r Record) {
		if r.Code == selectBlock && len(r.Fields) > 0 {
			id = r.Fields[0]
		}
	}, func(abbreviation []operand) { shared[id] = append(shared[id], abbreviation) })
	return shared, err
}

// read is Read, but gives the block's abbreviations to define, unless that is nil.
func (b Block) read(visit func(Record), define func([]operand)) ([]Block, error) {
	r := &bitReader{data: b.data}
	var blocks []Block
	abbreviations := slices.Clip(b.shared[b.ID])
	var fields []uint64
	for !r.failed && r.left() > 0 {
		var blob []byte
		fields = fields[:0]
		switch tag := r.fixed(uint64(b.width)); {
		case tag == tagEnd:
			return blocks, r.err()
		case tag == tagBlock:
			id, width := r.variable(8), r.variable(4)
			r.align()
			r.failed = r.failed || width < 2 || width > 32
			inner := Block{ID: id, width: int(width), data: r.bytes(4 * r.fixed(32)), shared: b.shared}
			blocks = append(blocks, inner)
			if id == infoBlock && define == nil && !r.failed {
				var err error
				if b.shared, err = inner.readInfo(); err != nil {
					return nil, err
				}
			}
			continue
		case tag == tagAbbreviation && define != nil:
			define(r.abbreviation())
			continue
		case tag == tagAbbreviation:
			abbreviations = append(abbreviations, r.abbreviation())
			continue
		case tag == tagPlainRecord:
			fields = append(fields, r.variable(6))
			for range r.count() {
				fields = append(fields, r.variable(6))
			}
		case tag-tagFirstAbbreviated < uint64(len(abbreviations)):
			fields, blob = r.abbreviated(abbreviations[tag-tagFirstAbbreviated], fields)
		}
		if r.failed || len(fields) == 0 {
			return nil, errMalformed
		}
		visit(Record{fields[0], fields[1:], blob})
	}
	return blocks, r.err()
}

// Find follows block ids inwards.
func (b Block) Find(ids ...uint64) (Block, error) {
	for _, id := range ids {
		blocks, err := b.Read(func(Record) {})
		i := slices.IndexFunc(blocks, func(inner Block) bool { return inner.ID == id })
		if err != nil || i < 0 {
			return Block{}, errMalformed
		}
		b = blocks[i]
	}
	return b, nil
}

// Visit calls f with each record of the block that Find returns.
func (b Block) Visit(f func(Record), ids ...uint64) error {
	inner, err := b.Find(ids...)
	if err == nil {
		_, err = inner.Read(f)
	}
	return err
}

// A bitReader yields zeros once it has failed.
type bitReader struct {
	data     []byte
	position uint64
	failed   bool
}

func (r *bitReader) err() error {
	if r.failed {
		return errMalformed
	}
	return nil
}

func (r *bitReader) left() uint64 {
	return 8*uint64(len(r.data)) - r.position
}

func (r *bitReader) fixed(width uint64) uint64 {
	if r.failed = r.failed || width > 32 || width > r.left(); r.failed {
		return 0
	}
	var word [8]byte
	copy(word[:], r.data[r.position/8:])
	value := binary.LittleEndian.Uint64(word[:]) >> (r.position % 8) & (1<<width - 1)
	r.position += width
	return value
}

// variable reads chunks whose top bit says that another follows.
func (r *bitReader) variable(width uint64) uint64 {
	var value uint64
	more := uint64(1) << (width - 1)
	for shift := uint64(0); ; shift += width - 1 {
		chunk := r.fixed(width)
		value |= chunk &^ more << shift
		if chunk&more == 0 {
			return value
		}
	}
}

// count reads a length, which cannot exceed the bits that are left.
func (r *bitReader) count() uint64 {
	n := r.variable(6)
	if r.failed = r.failed || n > r.left(); r.failed {
		return 0
	}
	return n
}

func (r *bitReader) align() {
	r.fixed(-r.position % 32)
}

func (r *bitReader) bytes(n uint64) []byte {
	if r.failed = r.failed || n > r.left()/8; r.failed {
		return nil
	}
	data := r.data[r.position/8:][:n]
	r.position += 8 * n
	r.align()
	return data
}

func (r *bitReader) abbreviation() []operand {
	var operands []operand
	for n := r.variable(5); n > 0 && !r.failed; n-- {
		if r.fixed(1) == 1 {
			operands = append(operands, operand{encodingLiteral, r.variable(8)})
			continue
		}
		o := operand{encoding: int(r.fixed(3))}
		if o.encoding == encodingFixed || o.encoding == encodingVariable {
			o.value = r.variable(5)
		}
		operands = append(operands, o)
	}
	return operands
}

func (r *bitReader) abbreviated(operands []operand, fields []uint64) (_ []uint64, blob []byte) {
	for i, o := range operands {
		switch {
		case o.encoding == encodingArray && i == len(operands)-2:
			for range r.count() {
				fields = append(fields, r.scalar(operands[i+1]))
			}
			return fields, nil
		case o.encoding == encodingBlob:
			n := r.count()
			r.align()
			blob = r.bytes(n)
		default:
			fields = append(fields, r.scalar(o))
		}
	}
	return fields, blob
}

func (r *bitReader) scalar(o operand) uint64 {
	switch o.encoding {
	case encodingLiteral:
		return o.value
	case encodingFixed:
		return r.fixed(o.value)
	case encodingVariable:
		return r.variable(o.value)
	case encodingChar6:
		return r.fixed(6)
	}
	r.failed = true
	return 0
}
