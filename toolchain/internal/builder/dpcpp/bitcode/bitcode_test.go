package bitcode

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream/bitstreamtest"
)

// write lays symbols out as LLVM does. Each has the one attribute "key".
func write(version uint64, symbols []Symbol) []byte {
	type writer = bitstreamtest.Writer
	number := map[bool]uint64{true: 1}
	names := []byte{}
	w := &writer{}
	w.Bytes([]byte(Magic))
	w.Block(2, 8, func(w *writer) {
		w.Record(bitstream.Record{Code: 1, Fields: []uint64{version}})
		w.Block(bitstreamtest.TagWidth, 10, func(w *writer) {
			for i, s := range symbols {
				fields := []uint64{uint64(i + 1), 1<<32 - 1, 0, 18, 4}
				for _, c := range []byte("key\x00" + s.Attributes["key"] + "\x00") {
					fields = append(fields, uint64(c))
				}
				w.Record(bitstream.Record{Code: 3, Fields: fields})
			}
		})
		w.Block(bitstreamtest.TagWidth, 9, func(w *writer) {
			for i := range symbols {
				w.Record(bitstream.Record{Code: 2, Fields: []uint64{uint64(i + 1)}})
			}
		})
		for i, s := range symbols {
			linkage, attributes := map[Linkage]uint64{Other: 19, Internal: 3, Strong: 0, Weak: 16}[s.Linkage], uint64(i+1)
			r := bitstream.Record{Code: 8, Fields: []uint64{0, 76 * number[s.Kernel], number[!s.Defined], linkage, attributes}}
			if s.Variable {
				r = bitstream.Record{Code: 7, Fields: []uint64{0, 0, number[s.Defined], linkage, 0, 0, 0, 0, 0, 0, 0, 0, attributes}}
			}
			r.Fields = append([]uint64{uint64(len(names)), uint64(len(s.Name))}, r.Fields...)
			names = append(names, s.Name...)
			w.Record(r)
		}
	})
	w.Block(2, 23, func(w *writer) { w.Record(bitstream.Record{Code: 1, Blob: names}) })
	return w.Data
}

func randomSymbols(r *rand.Rand) []Symbol {
	var symbols []Symbol
	for i := range 1 + r.IntN(8) {
		s := Symbol{Name: fmt.Sprint("name", r.Uint32()), Variable: r.IntN(2) == 0, Defined: r.IntN(2) == 0, Linkage: Linkage(r.IntN(4))}
		s.Kernel, s.Attributes = s.Defined && !s.Variable && r.IntN(2) == 0, map[string]string{"key": fmt.Sprint(i)}
		symbols = append(symbols, s)
	}
	return symbols
}

func TestReadGivesWhatWasWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 200 {
		want := randomSymbols(r)
		if got, err := Read(write(2, want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v (%v), want %+v", got, err, want)
		}
	}
}

func TestOtherFormsAreRefused(t *testing.T) {
	for _, file := range [][]byte{write(3, nil), []byte("\x7fELF"), write(2, nil)[:12]} {
		if symbols, err := Read(file); err == nil {
			t.Errorf("%q gave %v", file, symbols)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(write(2, randomSymbols(rand.New(rand.NewPCG(1, 1)))))
	f.Fuzz(func(t *testing.T, file []byte) {
		symbols, _ := Read(file)
		if len(symbols) > 8*len(file) {
			t.Errorf("%d bytes gave %d symbols", len(file), len(symbols))
		}
	})
}
