// Package bitcode lists the functions and variables of an LLVM module, and which functions call which.
// It follows LLVM's "Bitcode File Format" and the numbers in llvm/Bitcode/LLVMBitCodes.h, for LLVM 15 and later.
package bitcode

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
)

// Linkage says what happens when several modules define a name.
type Linkage int

const (
	Other    Linkage = iota // all are the same
	Internal                // they are separate
	Strong                  // it is an error
	Weak                    // a strong definition, or else the first, replaces the others
)

// A Symbol is a function or a variable.
type Symbol struct {
	Name       string
	Variable   bool
	Kernel     bool
	Defined    bool
	Linkage    Linkage
	Attributes map[string]string // those whose names are strings

	// Only ReadWithCalls sets these two.
	Callees         []int // by their places among the symbols
	CallsIndirectly bool  // through a pointer or an alias

	signature uint64 // the number of a function's type
}

// Magic starts every bitcode file.
const Magic = "BC\xc0\xde"

const (
	moduleBlock, attributeListBlock, attributeGroupBlock, stringTableBlock = 8, 9, 10, 23
	versionRecord, variableRecord, functionRecord                          = 1, 7, 8

	// Places in both kinds of record, and then in one.
	nameOffset, nameSize, linkageField       = 0, 1, 5
	initializerField, variableAttributeField = 4, 14
	conventionField, isDeclarationField      = 3, 4
	signatureField, functionAttributeField   = 2, 6

	externalLinkage, internalLinkage, weakLinkage = 0, 3, 16
	ptxKernel, spirKernel, amdgpuKernel           = 71, 76, 91
)

var errUnknown = errors.New("the compiler wrote bitcode in a form that rules_sycl does not know; please report that, with the version of the compiler")

// ReadFile lists the symbols of a file. An empty file has none.
func ReadFile(path string) ([]Symbol, error) {
	data, err := os.ReadFile(path)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	symbols, err := Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return symbols, nil
}

// Read lists the symbols of a module.
func Read(file []byte) ([]Symbol, error) {
	if !bytes.HasPrefix(file, []byte(Magic)) {
		return nil, errUnknown
	}
	top := bitstream.TopLevel(file)
	var table []byte
	if err := top.Visit(func(r bitstream.Record) { table = r.Blob }, stringTableBlock); err != nil {
		return nil, err
	}
	names, lists := string(table), attributeLists(top)

	var symbols []Symbol
	version, valid := uint64(0), true
	err := top.Visit(func(r bitstream.Record) {
		field := func(i int) uint64 {
			if i < len(r.Fields) {
				return r.Fields[i]
			}
			return 0
		}
		var s Symbol
		switch r.Code {
		case variableRecord:
			s = Symbol{Variable: true, Defined: field(initializerField) != 0, Attributes: lists[field(variableAttributeField)]}
		case functionRecord:
			convention := field(conventionField)
			s = Symbol{Defined: field(isDeclarationField) == 0, Attributes: lists[field(functionAttributeField)], signature: field(signatureField)}
			// Older compilers give NVIDIA's kernels no convention. Among a source's entry points, only kernels have uniform work-groups.
			entryPoint := s.Attributes["sycl-module-id"] != "" && s.Attributes["uniform-work-group-size"] == "true"
			s.Kernel = s.Defined && (convention == ptxKernel || convention == spirKernel || convention == amdgpuKernel || entryPoint)
		case versionRecord:
			version = field(0)
			return
		default:
			return
		}
		offset, size := field(nameOffset), field(nameSize)
		if valid = valid && offset <= uint64(len(names)) && size <= uint64(len(names))-offset; valid {
			s.Name = names[offset:][:size]
			s.Linkage = map[uint64]Linkage{externalLinkage: Strong, internalLinkage: Internal, weakLinkage: Weak}[field(linkageField)]
			symbols = append(symbols, s)
		}
	}, moduleBlock)
	if err == nil && (version != 2 || !valid) {
		err = errUnknown
	}
	return symbols, err
}

// attributeLists returns the attributes that a symbol's record refers to by
// number. A module without attributes lacks both blocks.
func attributeLists(top bitstream.Block) map[uint64]map[string]string {
	const wholeSymbol = 1<<32 - 1 // not a parameter or the result
	groups := map[uint64]map[string]string{}
	_ = top.Visit(func(r bitstream.Record) {
		if len(r.Fields) > 2 && r.Fields[1] == wholeSymbol {
			groups[r.Fields[0]] = stringAttributes(r.Fields[2:])
		}
	}, moduleBlock, attributeGroupBlock)

	lists := map[uint64]map[string]string{}
	number := uint64(0)
	_ = top.Visit(func(r bitstream.Record) {
		number++
		for _, group := range r.Fields {
			if groups[group] != nil {
				lists[number] = groups[group]
			}
		}
	}, moduleBlock, attributeListBlock)
	return lists
}

// stringAttributes reads a group, in which each attribute starts with its kind.
func stringAttributes(fields []uint64) map[string]string {
	const flag, number, key, keyAndValue = 0, 1, 3, 4
	text := func() string {
		var b []byte
		for ; len(fields) > 0 && fields[0] != 0; fields = fields[1:] {
			b = append(b, byte(fields[0]))
		}
		fields = fields[min(1, len(fields)):]
		return string(b)
	}
	attributes := map[string]string{}
	for len(fields) > 0 {
		kind := fields[0]
		fields = fields[1:]
		switch kind {
		case flag, number:
			fields = fields[min(int(kind)+1, len(fields)):]
		case key:
			attributes[text()] = ""
		case keyAndValue:
			name := text()
			attributes[name] = text()
		default: // the other kinds describe parameters
			return attributes
		}
	}
	return attributes
}
