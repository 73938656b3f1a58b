package pch

import (
	"bytes"
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream/bitstreamtest"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/callgraph"
)

func numbers(values ...uint64) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

// astFile has a declaration of the compiler's own, one from launch.hpp, and two from host.hpp.
func astFile(version, ofLaunch, firstOfHost, secondOfHost, deferredCode uint64) []byte {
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
		w.Record(bitstream.Record{Code: deferredCode, Fields: []uint64{102, 103}})
	})
	return w.Data
}

func TestLeanHeaderHidesOnlyFilesWithoutKernels(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "whole", string(astFile(knownASTVersion, 101, 102, 103, deferredRecord)))
	for external, deferredCode := range map[string]uint64{"": deferredRecord + 512, "yes": deferredRecord} {
		index := newIndex()
		index.files, index.facts[externalFact] = table{"launch.hpp": "", "host.hpp": ""}, external
		if err := index.addEntries("whole", table{"launch.hpp": ""}); err != nil {
			t.Fatal(err)
		}
		if err := index.WriteLean("whole", "lean"); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile("lean"); err != nil || !bytes.Equal(got, astFile(knownASTVersion, 101, 0, 0, deferredCode)) {
			t.Errorf("with SYCL_EXTERNAL %q, got %x, %v", external, got, err)
		}
	}
}

func TestAnUnknownFormatHasNoLeanHeader(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "whole", string(astFile(knownASTVersion+1, 101, 102, 103, deferredRecord)))
	index := newIndex()
	if err := index.addEntries("whole", table{}); err != nil {
		t.Fatal(err)
	}
	_, refusal := index.CheckLean(&Rest{}, true, true)
	checkRefusal(t, "a later version", refusal, "not recognised")
}

func TestWhichSourcesAllowALeanHeader(t *testing.T) {
	c, options, index := setUp(t)
	write(t, "vendor.hpp", "#ifdef __NVPTX__\n#endif\n")
	write(t, "usr/c++/1/complex", "#ifdef __NVPTX__\n#endif\n")
	index.entries["8"] = ""
	const vendor, specific = "#include \"vendor.hpp\"\n", "code for particular targets"
	for _, test := range []struct {
		source           string
		checkedElsewhere bool
		refusal          string
	}{
		{"#include \"own.hpp\"\n", true, ""},
		{"#if 0\n" + vendor + "#endif\n", true, ""},
		{"#include <complex>\n", true, ""},
		{vendor, true, "vendor.hpp has " + specific},
		{"#if __SYCL_CUDA_ARCH__ > 800\n#endif\n", true, "source.cpp has " + specific},

		// The macros of <sycl/sycl.hpp> decide what is included after it.
		{"#if assert_(SYCL_FEATURE)\n" + vendor + "#endif\n", true, specific},
		{"#ifndef END_OF_FILE\n" + vendor + "#endif\n", true, ""},
		{"#ifndef __unix\n" + vendor + "#endif\n", true, specific},

		// Parts of SYCL that would do something else if they were read again.
		{"#include <sycl/vector.hpp>\n", true, ""},
		{"#include \"root/include/sycl/queue.hpp\"\n#ifdef STDLIB_MAX\n" + vendor + "#endif\n", true, specific},

		{vendor, false, ""},
		{"void f(G g) { g.parallel_for_work_item(); }", false, "whole call graph"},
		{"__attribute__((sycl_device)) int f();", false, "SYCL_EXTERNAL"},
		{strings.Repeat("int a;\n", smallSource), false, "so large"},
	} {
		write(t, "source.cpp", sycl+test.source)
		start, err := ReadStart(c, options, "source.cpp", index)
		if err != nil || start.Refusal != nil {
			t.Fatalf("%.80q: got %+v, %v", test.source, start.Refusal, err)
		}
		needsCheck, refusal := index.CheckLean(start.Rest, test.checkedElsewhere, true)
		checkRefusal(t, test.source[:min(80, len(test.source))], refusal, test.refusal)
		if refusal == nil && needsCheck == test.checkedElsewhere {
			t.Errorf("%q: needs a check: %v", test.source, needsCheck)
		}
	}
}

func TestWhichBitcodeIsLeftToTheCompiler(t *testing.T) {
	index, rest := newIndex(), &Rest{}
	addExternals(index.externals, `extern __attribute__((sycl_device)) float sinf(float x);`)
	recursive := &callgraph.Function{Name: "f", Defined: true}
	recursive.Callees = []*callgraph.Function{recursive}
	for want, functions := range map[string][]*callgraph.Function{
		"":               {{Name: "sinf"}, {Name: "llvm.memcpy.p0"}, {Name: "_Z15__spirv_ocl_sinf"}, {Name: "g", Defined: true}},
		"calls puts":     {{Name: "puts"}},
		"llvm.lround":    {{Name: "llvm.lround.i64.f32"}},
		"indirect call":  {{Name: "f", Defined: true, CallsIndirectly: true}},
		"f is recursive": {recursive},
		hierarchicalWord: {{Name: "_ZN5group22parallel_for_work_itemE", Defined: true}},
	} {
		checkRefusal(t, want, index.checkModule(&callgraph.Module{Functions: functions}, rest), want)
	}
	checkRefusal(t, "typeid", index.checkModule(&callgraph.Module{Variables: []string{"_ZTIi"}}, rest), "type information")
	checkRefusal(t, "other bytes", index.CheckCalls([]byte("no bitcode"), rest), "not recognised")
}

func FuzzTopLevelDeclarations(f *testing.F) {
	f.Add(astFile(knownASTVersion, 101, 102, 103, deferredRecord))
	f.Fuzz(func(t *testing.T, header []byte) {
		if bit := bitThatHidesDeferred(header); bit > 0 && bit/8 >= uint64(len(header)) {
			t.Fatalf("bit %d lies outside %d bytes", bit, len(header))
		}
		declarations, _ := topLevelDeclarations(header)
		for _, d := range declarations {
			if d.offset < 0 || d.offset+declarationSize > len(header) {
				t.Fatalf("%+v lies outside %d bytes", d, len(header))
			}
		}
	})
}
