package image

// This file writes small files in the formats that the package reads. What real
// compilers write is covered by the end-to-end tests.

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// pack encodes fixed-size values and strings one after another.
func pack(values ...any) []byte {
	var out []byte
	for _, v := range values {
		if s, ok := v.(string); ok {
			v = []byte(s)
		}
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return out
}

func padded(b []byte, alignment int) []byte {
	return append(b, make([]byte, -len(b)&(alignment-1))...)
}

// writeELF numbers sections from 1.
func writeELF(kind elf.Type, machine elf.Machine, flags uint32, sections ...section) []byte {
	names := []byte("\x00.shstrtab\x00")
	out := make([]byte, 64)
	headers := []elf.Section64{{}}
	for _, s := range sections {
		out = padded(out, 8)
		headers = append(headers, elf.Section64{
			Name: uint32(len(names)), Type: uint32(s.kind), Flags: uint64(s.flags), Addr: s.address,
			Off: uint64(len(out)), Size: uint64(len(s.data)), Link: uint32(s.link), Info: uint32(s.info),
		})
		names = append(names, s.name+"\x00"...)
		out = append(out, s.data...)
	}
	headers = append(headers, elf.Section64{Name: 1, Type: uint32(elf.SHT_STRTAB), Off: uint64(len(out)), Size: uint64(len(names))})
	out = padded(append(out, names...), 8)
	copy(out, pack(elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(kind), Machine: uint16(machine), Flags: flags,
		Shoff: uint64(len(out)), Shentsize: 64, Shnum: uint16(len(headers)), Shstrndx: uint16(len(headers) - 1),
	}))
	return append(out, pack(headers)...)
}

type member struct {
	name string
	data []byte
}

// writeArchive puts every name in the table of long names and every member in the index.
func writeArchive(members ...member) []byte {
	entry := func(name string, data []byte) []byte {
		return padded(append(fmt.Appendf(nil, "%-48s%-10d`\n", name, len(data)), data...), 2)
	}
	var names, body []byte
	var offsets []int
	for _, m := range members {
		offsets = append(offsets, len(body))
		body = append(body, entry("/"+strconv.Itoa(len(names)), m.data)...)
		names = append(names, m.name+"/\n"...)
	}
	nameTable := entry("//", names)
	index := binary.BigEndian.AppendUint32(nil, uint32(len(members)))
	for _, offset := range offsets {
		start := len(archiveMagic) + memberHeaderSize + 4 + 4*len(members) + len(nameTable)
		index = binary.BigEndian.AppendUint32(index, uint32(start+offset))
	}
	return pack(archiveMagic, entry("/", index), nameTable, body)
}

func writeFatbin(code []Code) []byte {
	var entries []byte
	for _, c := range code {
		number := strings.TrimRight(strings.TrimPrefix(c.Architecture, "sm_"), "af")
		sm, _ := strconv.Atoi(number)
		flags := map[byte]uint64{'a': 0x100011, 'f': 0x200011}[c.Architecture[len(c.Architecture)-1]]
		kind := map[string]uint16{KindPTX: 1, KindCubin: 2}[c.Kind]
		entries = append(entries, pack(kind, uint16(0x101), uint32(64), uint64(c.Size), [12]byte{}, uint32(sm), [8]byte{}, flags, [16]byte{}, make([]byte, c.Size))...)
	}
	return pack(fatbinMagic, uint16(1), uint16(16), uint64(len(entries)), entries)
}

func writeBundle(code []Code) []byte {
	const host = "host-x86_64-unknown-linux-gnu"
	header := pack(bundleMagic, uint64(len(code)+1), uint64(0), uint64(0), uint64(len(host)), host)
	size := 512
	for _, c := range code {
		id := "hipv4-amdgcn-amd-amdhsa--" + c.Architecture
		header = append(header, pack(uint64(size), uint64(c.Size), uint64(len(id)), id)...)
		size += c.Size
	}
	return append(header, make([]byte, size-len(header))...)
}

func writeZebin(ip uint32) []byte {
	notes := pack(uint32(8), uint32(5), uint32(4), "IntelGT\x00", "1.73\x00\x00\x00\x00", uint32(8), uint32(4), uint32(6), "IntelGT\x00", ip)
	return writeELF(elf.ET_REL, machineIntelGT, 0, section{name: ".note.intelgt.compat", kind: elf.SHT_NOTE, data: notes})
}

var zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))

func writeZlibBundle(bundle []byte) []byte {
	var z bytes.Buffer
	w := zlib.NewWriter(&z)
	w.Write(bundle)
	w.Close()
	return pack(compressedBundleMagic, uint16(2), uint16(0), uint32(24+z.Len()), uint32(len(bundle)), uint64(0), z.Bytes())
}

// A wrapped image is one that a host file registers.
type wrapped struct {
	Image
	stored   []byte
	zstd     bool
	exported []string
}

// wrapper lays out registration structures, as clang-offload-wrapper does.
type wrapper struct {
	version    uint16 // of the descriptors; 3 also selects the newer entries
	code, data []byte
	pointers   []pointerField
}

// A place is an offset in the code or the data section.
type place struct {
	inCode bool
	offset int
}

type pointerField struct {
	at int
	to place
}

// add appends fields to the data section; a place becomes a pointer.
func (w *wrapper) add(fields ...any) (begin, end place) {
	w.data = padded(w.data, 8)
	begin.offset = len(w.data)
	for _, field := range fields {
		if to, ok := field.(place); ok {
			w.pointers = append(w.pointers, pointerField{len(w.data), to})
			field = uint64(0)
		}
		w.data = append(w.data, pack(field)...)
	}
	return begin, place{offset: len(w.data)}
}

func (w *wrapper) text(s string) place {
	begin, _ := w.add(s + "\x00")
	return begin
}

func (w *wrapper) byteProperty(name string, value []byte) []any {
	begin, _ := w.add(uint64(8*len(value)), value)
	return []any{w.text(name), begin, uint64(2), uint64(8 + len(value))}
}

func (w *wrapper) addImage(img wrapped) {
	var entries, exported, aspects []any
	symbols := img.exported
	for _, symbol := range symbols {
		exported = append(exported, w.text(symbol), uint64(0), uint64(1), uint64(1))
	}
	for _, k := range img.Kernels {
		symbols = append(symbols, k.Symbol)
	}
	for _, symbol := range symbols {
		if w.version == 3 {
			entries = append(entries, uint64(0), uint16(1), uint16(8), uint32(0), uint64(0), w.text(symbol), [24]byte{})
		} else {
			entries = append(entries, uint64(0), w.text(symbol), [16]byte{})
		}
	}
	for _, name := range img.Aspects {
		aspects = append(aspects, map[string]uint32{"fp16": 5, "fp64": 6, "1000": 1000}[name])
	}
	requirementsBegin, requirementsEnd := w.add(append(w.byteProperty("aspects", pack(aspects...)), w.byteProperty("compile_target", []byte(img.CompileTarget))...)...)
	exportedBegin, exportedEnd := w.add(exported...)
	setsBegin, setsEnd := w.add(w.text("SYCL/device requirements"), requirementsBegin, requirementsEnd, w.text("SYCL/exported symbols"), exportedBegin, exportedEnd)
	entriesBegin, entriesEnd := w.add(entries...)

	var format uint8
	if img.zstd {
		format = formatCompressed
	}
	fields := []any{w.version, uint8(offloadKindSYCL), format, uint32(0), w.text(img.Target), w.text(""), w.text("")}
	if w.version < 3 {
		fields = append(fields, [16]byte{})
	}
	w.add(append(fields, place{true, len(w.code)}, place{true, len(w.code) + len(img.stored)}, entriesBegin, entriesEnd, setsBegin, setsEnd)...)
	w.code = append(w.code, img.stored...)
}

// writeHostFile writes an object, a fixed-address executable or a position-independent file.
func writeHostFile(kind elf.Type, version uint16, images []wrapped) []byte {
	w := &wrapper{version: version}
	for _, img := range images {
		w.addImage(img)
	}
	code := section{name: imageSectionPrefix + "x", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC, data: w.code}
	data := section{name: ".data.rel.ro", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC | elf.SHF_WRITE, data: w.data}
	relocations := section{name: ".rela", kind: elf.SHT_RELA, link: 4, info: 2}
	symbols := section{name: ".symtab", kind: elf.SHT_SYMTAB, data: pack([]elf.Sym64{{}, {Shndx: 1}, {Shndx: 2}})}
	if kind != elf.ET_REL {
		code.address, data.address, relocations.address = 0x4000000, 0x400000, 0x1000
		relocations.flags = elf.SHF_ALLOC
	}
	for _, p := range w.pointers {
		symbol, base := uint32(2), data.address
		if p.to.inCode {
			symbol, base = 1, code.address
		}
		r := elf.Rela64{Off: data.address + uint64(p.at), Addend: int64(base) + int64(p.to.offset)}
		switch kind {
		case elf.ET_EXEC:
			copy(data.data[p.at:], pack(r.Addend))
			continue
		case elf.ET_REL:
			r.Info = elf.R_INFO(symbol, uint32(elf.R_X86_64_64))
		default:
			r.Info = elf.R_INFO(0, uint32(elf.R_X86_64_RELATIVE))
		}
		relocations.data = append(relocations.data, pack(r)...)
	}
	return writeELF(kind, elf.EM_X86_64, 0, code, data, relocations, symbols)
}
