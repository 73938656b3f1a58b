package bitcode

import (
	"errors"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
)

// A call names its callee by the distance between their numbers among all values. So finding
// the callee means counting the values: symbols, constants, parameters and the results of instructions.

const (
	constantsBlock, functionBlock, typeBlock = 11, 12, 17

	aliasRecord, ifuncRecord         = 14, 15               // in the module
	setTypeRecord, assemblyRecord    = 1, 30                // among constants
	countRecord, voidRecord          = 1, 2                 // among types
	nameRecord, functionTypeRecord   = 19, 21               // the second has whether it is variadic, its result and its parameters
	callRecord, hasFastMath, hasType = 34, 1 << 17, 1 << 15 // attributes, flags, perhaps fast-math flags, type, callee

	// The values that are not symbols.
	otherValue, assembly = -1, -2
)

// The other records of a function's body: those that define a value, and those that do not.
var (
	valueRecords = []uint64{2, 3, 6, 7, 8, 16, 19, 20, 23, 26, 27, 28, 29, 41, 43, 46, 56, 58, 59}
	otherRecords = []uint64{1, 10, 11, 12, 15, 33, 35, 36, 44, 45, 55, 60, 61, 62, 63, 64, 65}
)

type callReader struct {
	symbols []Symbol
	values  []int // for each, its place among the symbols, or what else it is
	types   []bitstream.Record
}

// ReadWithCalls is Read, and also reads the functions' bodies. An instruction that it does not know is an error.
func ReadWithCalls(file []byte) ([]Symbol, error) {
	symbols, err := Read(file)
	if err != nil {
		return nil, err
	}
	r, count := &callReader{symbols: symbols}, 0
	var defined []int                                       // bodies come in the order of their functions
	module, _ := bitstream.TopLevel(file).Find(moduleBlock) // Read has been there
	blocks, err := module.Read(func(record bitstream.Record) {
		switch record.Code {
		case aliasRecord, ifuncRecord:
			r.values = append(r.values, otherValue)
		case variableRecord, functionRecord:
			if s := symbols[count]; s.Defined && !s.Variable {
				defined = append(defined, count)
			}
			r.values, count = append(r.values, count), count+1
		}
	})
	for _, block := range blocks {
		if block.ID == functionBlock && len(defined) > 0 {
			err, defined = errors.Join(err, r.readBody(block, &symbols[defined[0]])), defined[1:]
		} else {
			err = errors.Join(err, r.readDefinitions(block))
		}
	}
	if err != nil || len(defined) > 0 {
		return nil, errUnknown
	}
	return symbols, nil
}

// readDefinitions takes the types or the constants of a block, if it has either.
func (r *callReader) readDefinitions(block bitstream.Block) error {
	if block.ID != typeBlock && block.ID != constantsBlock {
		return nil
	}
	_, err := block.Read(func(record bitstream.Record) {
		switch {
		case block.ID == typeBlock && record.Code != countRecord && record.Code != nameRecord:
			r.types = append(r.types, bitstream.Record{Code: record.Code, Fields: slices.Clone(record.Fields)})
		case block.ID == constantsBlock && record.Code == assemblyRecord:
			r.values = append(r.values, assembly)
		case block.ID == constantsBlock && record.Code != setTypeRecord:
			r.values = append(r.values, otherValue)
		}
	})
	return err
}

// signature says how many parameters a function type has, and whether it has a result.
func (r *callReader) signature(id uint64) (parameters int, result, ok bool) {
	known := uint64(len(r.types))
	if id >= known || r.types[id].Code != functionTypeRecord || len(r.types[id].Fields) < 2 || r.types[id].Fields[1] >= known {
		return 0, false, false
	}
	fields := r.types[id].Fields
	return len(fields) - 2, r.types[fields[1]].Code != voidRecord, true
}

func (r *callReader) readBody(body bitstream.Block, f *Symbol) error {
	defer func(global int) { r.values = r.values[:global] }(len(r.values))
	parameters, _, ok := r.signature(f.signature)
	r.values = append(r.values, slices.Repeat([]int{otherValue}, parameters)...)
	inner, _ := body.Read(func(bitstream.Record) {}) // the second reading reports an error
	for _, block := range inner {
		ok = ok && r.readDefinitions(block) == nil
	}
	_, err := body.Read(func(record bitstream.Record) {
		switch {
		case slices.Contains(valueRecords, record.Code):
			r.values = append(r.values, otherValue)
		case record.Code == callRecord:
			ok = ok && r.readCall(record.Fields, f)
		default:
			ok = ok && slices.Contains(otherRecords, record.Code)
		}
	})
	if !ok {
		return errUnknown
	}
	return err
}

func (r *callReader) readCall(fields []uint64, caller *Symbol) bool {
	at := 2
	if len(fields) > 1 && fields[1]&hasFastMath != 0 {
		at++
	}
	if len(fields) < at+2 || fields[1]&hasType == 0 {
		return false
	}
	callee := otherValue
	if id := uint64(len(r.values)) - fields[at+1]; id < uint64(len(r.values)) {
		callee = r.values[id]
	}
	// A callee that is not a function of the call's type also shows up a wrong count.
	if callee >= 0 && !r.symbols[callee].Variable && r.symbols[callee].signature == fields[at] {
		caller.Callees = append(caller.Callees, callee)
	} else if callee != assembly {
		caller.CallsIndirectly = true
	}
	_, result, ok := r.signature(fields[at])
	if result {
		r.values = append(r.values, otherValue)
	}
	return ok
}

// Recursive returns the name of a function that can call itself, or "", given the result of ReadWithCalls.
func Recursive(symbols []Symbol) (name string) {
	entered, left := make([]bool, len(symbols)), make([]bool, len(symbols))
	var search func(i int)
	search = func(i int) {
		if entered[i] && !left[i] {
			name = symbols[i].Name
		} else if !entered[i] {
			entered[i] = true
			for _, callee := range symbols[i].Callees {
				search(callee)
			}
			left[i] = true
		}
	}
	for i := range symbols {
		search(i)
	}
	return name
}
