package pch

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A bitWriter writes the contents of a block whose tags are four bits wide.
type bitWriter struct {
	data          []byte
	position      int
	abbreviations uint64
}

const tagWidth = 4

func (w *bitWriter) fixed(value uint64, width int) {
	for i := range width {
		if w.position%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.position/8] |= byte(value>>i&1) << (w.position % 8)
		w.position++
	}
}

func (w *bitWriter) variable(value uint64, width int) {
	more := uint64(1) << (width - 1)
	for ; value >= more; value >>= width - 1 {
		w.fixed(value|more, width)
	}
	w.fixed(value, width)
}

func (w *bitWriter) align() { w.fixed(0, -w.position&31) }

func (w *bitWriter) bytes(data []byte) {
	w.align()
	w.data, w.position = append(w.data, data...), w.position+8*len(data)
	w.align()
}

func (w *bitWriter) block(width int, id uint64, fill func(*bitWriter)) {
	inner := &bitWriter{}
	fill(inner)
	inner.fixed(tagEnd, tagWidth)
	inner.align()
	w.fixed(tagBlock, width)
	w.variable(id, 8)
	w.variable(tagWidth, 4)
	w.align()
	w.fixed(uint64(len(inner.data)/4), 32)
	w.bytes(inner.data)
}

// record writes r plainly or, if it has a blob, through an abbreviation of its own.
func (w *bitWriter) record(r record) {
	if r.blob == nil {
		w.fixed(tagPlainRecord, tagWidth)
		w.variable(r.code, 6)
		w.variable(uint64(len(r.fields)), 6)
	} else {
		w.fixed(tagAbbreviation, tagWidth)
		w.variable(uint64(len(r.fields)+2), 5)
		w.fixed(1, 1)
		w.variable(r.code, 8)
		for range r.fields {
			w.fixed(encodingVariable<<1, 4)
			w.variable(6, 5)
		}
		w.fixed(encodingBlob<<1, 4)
		w.fixed(tagFirstAbbreviated+w.abbreviations, tagWidth)
		w.abbreviations++
	}
	for _, field := range r.fields {
		w.variable(field, 6)
	}
	if r.blob != nil {
		w.variable(uint64(len(r.blob)), 6)
		w.bytes(r.blob)
	}
}

func TestRecordsAreReadAsWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		var want, got []record
		w := &bitWriter{}
		w.bytes([]byte("CPCH"))
		w.block(2, 3, func(w *bitWriter) {
			for range r.IntN(10) {
				next := record{code: r.Uint64N(500), fields: []uint64{}}
				for range r.IntN(5) {
					next.fields = append(next.fields, r.Uint64()>>r.IntN(64))
				}
				if r.IntN(2) == 0 {
					next.blob = []byte("some bytes"[r.IntN(10):])
				}
				w.record(next)
				w.block(tagWidth, 9, func(w *bitWriter) { w.record(record{code: 1}) })
				want = append(want, next)
			}
		})
		collect := func(r record) { got = append(got, record{r.code, slices.Clone(r.fields), r.blob}) }
		if err := topLevel(w.data).visit(collect, 3); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %v, %v; want %v", got, err, want)
		}
		if cut := w.data[:r.IntN(len(w.data))]; topLevel(cut).visit(collect, 3) == nil {
			t.Fatalf("%d of %d bytes were read without an error", len(cut), len(w.data))
		}
	}
}
