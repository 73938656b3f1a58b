package bitcode

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream/bitstreamtest"
)

// Steps of a function's body, besides the number of a function to call.
const (
	add      = -1
	indirect = -2
	assemble = -3
	unknown  = -4
)

// module has a variable "v", and functions "a", "b" and so on that take and return
// an integer. A nil body is a declaration. tests/e2e reads the real compiler's bitcode.
func module(bodies ...[]int) []byte {
	const add32, integerRecord, signature = 2, 7, 1
	w := &bitstreamtest.Writer{}
	record := func(w *bitstreamtest.Writer, code uint64, fields ...uint64) {
		w.Record(bitstream.Record{Code: code, Fields: fields})
	}
	w.Bytes([]byte("BC\xc0\xde"))
	w.Block(2, moduleBlock, func(w *bitstreamtest.Writer) {
		record(w, versionRecord, 2)
		w.Block(bitstreamtest.TagWidth, typeBlock, func(w *bitstreamtest.Writer) {
			record(w, integerRecord, 32)
			record(w, functionTypeRecord, 0, 0, 0)
		})
		record(w, variableRecord, 0, 1, 0, 0, 0)
		for i, body := range bodies {
			record(w, functionRecord, uint64(1+i), 1, signature, 0, map[bool]uint64{true: 1}[body == nil])
		}
		for _, body := range bodies {
			if body == nil {
				continue
			}
			w.Block(bitstreamtest.TagWidth, functionBlock, func(w *bitstreamtest.Writer) {
				w.Block(bitstreamtest.TagWidth, constantsBlock, func(w *bitstreamtest.Writer) {
					record(w, setTypeRecord, 0)
					record(w, assemblyRecord, 2)
				})
				// The variable, the functions, the parameter and the constant come before.
				for i, step := range body {
					switch next := len(bodies) + 3 + i; step {
					case add:
						record(w, add32, 1, 1, 0)
					case indirect:
						record(w, callRecord, 0, hasType, signature, uint64(i+2), 1) // the parameter
					case assemble:
						record(w, callRecord, 0, hasType, signature, uint64(i+1), 1)
					case unknown:
						record(w, 999)
					default:
						record(w, callRecord, 0, hasType, signature, uint64(next-(1+step)), 1)
					}
				}
			})
		}
	})
	w.Block(2, stringTableBlock, func(w *bitstreamtest.Writer) {
		w.Record(bitstream.Record{Code: 1, Blob: []byte("vabcdefgh")})
	})
	return w.Data
}

func TestRandomModulesReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		bodies := make([][]int, 1+r.IntN(8))
		for i := range bodies {
			for range r.IntN(4) {
				bodies[i] = append(bodies[i], assemble+r.IntN(len(bodies)-assemble))
			}
		}
		m, err := ReadWithCalls(module(bodies...))
		if err != nil || len(m) != 1+len(bodies) || m[0].Name != "v" {
			t.Fatalf("%v: got %+v, %v", bodies, m, err)
		}
		for i, f := range m[1:] {
			var callees []int
			for _, callee := range f.Callees {
				callees = append(callees, int(m[callee].Name[0]-'a'))
			}
			want := slices.DeleteFunc(slices.Clone(bodies[i]), func(step int) bool { return step < 0 })
			if !slices.Equal(callees, want) || f.Defined != (bodies[i] != nil) || f.CallsIndirectly != slices.Contains(bodies[i], indirect) {
				t.Fatalf("%v: function %d is %+v and calls %v", bodies, i, f, callees)
			}
		}
	}
}

func TestRecursionIsACycleAndNotADiamond(t *testing.T) {
	for want, bodies := range map[string][][]int{"": {{1, 2}, {3}, {3}, nil}, "b": {{1}, {add, 2}, {1}}, "a": {{0}}} {
		m, err := ReadWithCalls(module(bodies...))
		if err != nil {
			t.Fatal(err)
		}
		if got := Recursive(m); got != want {
			t.Errorf("%v: got %q, want %q", bodies, got, want)
		}
	}
}

func TestAnUnknownInstructionIsAnError(t *testing.T) {
	if _, err := ReadWithCalls(module([]int{unknown})); err != errUnknown {
		t.Errorf("got %v", err)
	}
}

func FuzzReadWithCalls(f *testing.F) {
	f.Add(module([]int{add, 1, indirect}, nil))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, _ := ReadWithCalls(file)
		if name := Recursive(m); name != "" && !slices.ContainsFunc(m, func(s Symbol) bool { return s.Name == name && len(s.Callees) > 0 }) {
			t.Errorf("%s is recursive and calls nothing", name)
		}
	})
}
