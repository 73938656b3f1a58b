package pch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream/bitstreamtest"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

func numbers(values ...uint64) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

// astFile has a declaration of the compiler's own, one from launch.hpp, and two from host.hpp.
func astFile(version, ofLaunch, firstOfHost, secondOfHost uint64) []byte {
	w := &bitstreamtest.Writer{}
	w.Bytes([]byte("CPCH"))
	w.Block(2, controlBlock, func(w *bitstreamtest.Writer) {
		w.Record(bitstream.Record{Code: metadataRecord, Fields: []uint64{version, 0}})
		w.Block(bitstreamtest.TagWidth, inputFilesBlock, func(w *bitstreamtest.Writer) {
			for i, name := range []string{"launch.hpp", "host.hpp"} {
				w.Record(bitstream.Record{Code: inputFileRecord, Fields: []uint64{uint64(i + 1), 0, 0, 0, 0, 0, 0, uint64(len(name))}, Blob: []byte(name + "/resolved")})
			}
		})
	})
	w.Block(2, astBlock, func(w *bitstreamtest.Writer) {
		w.Block(bitstreamtest.TagWidth, sourceManagerBlock, func(w *bitstreamtest.Writer) {
			w.Record(bitstream.Record{Code: fileEntryRecord, Fields: []uint64{0, 0, 0, 0, 2, 0, 0, 2}})
			w.Record(bitstream.Record{Code: fileEntryRecord, Fields: []uint64{0, 0, 0, 0, 1, 0, 2, 1}})
		})
		w.Record(bitstream.Record{Code: byFileRecord, Blob: numbers(102, 103, 101)})
		w.Record(bitstream.Record{Code: topLevelRecord, Blob: numbers(7, 5, 7, firstOfHost, 7, ofLaunch, 7, secondOfHost)})
	})
	return w.Data
}

func TestALeanHeaderHidesOnlyFilesWithoutKernelsAndCanBeMadeWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "header", string(astFile(knownASTVersion, 101, 102, 103)))
	index := newIndex()
	index.Read = set{"launch.hpp": false, "host.hpp": false}
	if err := errors.Join(index.makeLean("header", set{"launch.hpp": true}), index.WriteWhole("header", "whole")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string][]byte{"header": astFile(knownASTVersion, 101, 0, 0), "whole": astFile(knownASTVersion, 101, 102, 103)} {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is %x, %v", path, got, err)
		}
	}
}

func TestAnUnknownFormatHasNoLeanHeader(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "header", string(astFile(knownASTVersion+1, 101, 102, 103)))
	index := newIndex()
	if err := index.makeLean("header", set{}); err != nil {
		t.Fatal(err)
	}
	checkRefusal(t, "a later version", &Refusal{Reason: index.NoLean}, "not recognised")
}

func TestAHierarchicalKernelNeedsTheWholeHeader(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, want := range map[string]string{"own.hpp": "own.hpp has parallel_for_work_item", "root/include/sycl/group.hpp": "bitcode is not recognised"} {
		write(t, path, "g.parallel_for_work_item(f);")
		checkRefusal(t, path, CheckLean(&plan.Compiler{Root: "root"}, nil, []string{path}), want)
	}
}

func TestWhichBitcodeIsLeftToTheCompiler(t *testing.T) {
	for want, symbols := range map[string][]bitcode.Symbol{
		"":               {{Name: "lround"}, {Name: "llvm.memcpy.p0"}, {Name: "g", Callees: []int{0, 1}}},
		"llvm.lround":    {{Name: "llvm.lround.i64.f32"}},
		"_ZTIi":          {{Name: "_ZTIi", Variable: true}},
		"indirect call":  {{Name: "f", CallsIndirectly: true}},
		"f is recursive": {{Name: "f", Callees: []int{0}}},
	} {
		checkRefusal(t, want, checkSymbols(symbols), want)
	}
}

func FuzzTopLevelDeclarations(f *testing.F) {
	f.Add(astFile(knownASTVersion, 101, 102, 103))
	f.Fuzz(func(t *testing.T, header []byte) {
		declarations, _ := topLevelDeclarations(header)
		for _, d := range declarations {
			if d.offset < 0 || d.offset+declarationSize > len(header) {
				t.Fatalf("%+v lies outside %d bytes", d, len(header))
			}
		}
	})
}
