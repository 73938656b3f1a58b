package pch

import (
	"encoding/binary"
	"errors"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitstream"
)

// The parts of clang's AST file that make a header lean, and those that say which
// file each top-level declaration comes from. The numbers are those of clang/Serialization/ASTBitCodes.h.
const (
	knownASTVersion = 34

	controlBlock    = 15
	metadataRecord  = 1 // the version comes first
	inputFilesBlock = 16
	inputFileRecord = 1 // number, six others, length of the name; the name

	astBlock           = 8
	topLevelRecord     = 22 // pairs of a kind and a declaration, in source order
	byFileRecord       = 42 // declarations, file by file
	sourceManagerBlock = 9
	fileEntryRecord    = 1 // four others, the file's number, another, its start and length in byFileRecord

	declarationSize = 8
)

var errUnknownFormat = errors.New("unknown format of precompiled header")

// A declaration is an entry in a precompiled header's list of top-level declarations.
type declaration struct {
	file   string // empty for the compiler's own
	offset int    // of the entry's reference to the declaration, in the precompiled header
}

func topLevelDeclarations(header []byte) ([]declaration, error) {
	whole := bitstream.TopLevel(header)
	names, err := inputFiles(whole)
	if err != nil {
		return nil, err
	}
	lists := map[uint64][]byte{}
	if err := whole.Visit(func(r bitstream.Record) { lists[r.Code] = r.Blob }, astBlock); err != nil {
		return nil, err
	}
	byFile, list := lists[byFileRecord], lists[topLevelRecord]
	known, files := uint64(len(byFile)/declarationSize), map[uint64]string{}
	err = whole.Visit(func(r bitstream.Record) {
		if r.Code != fileEntryRecord || len(r.Fields) != 8 {
			return
		}
		for i := r.Fields[6]; i < min(known, r.Fields[6]+r.Fields[7]); i++ {
			files[binary.LittleEndian.Uint64(byFile[i*declarationSize:])] = names[r.Fields[4]]
		}
	}, astBlock, sourceManagerBlock)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 || len(list)%(2*declarationSize) != 0 {
		return nil, errUnknownFormat
	}
	var declarations []declaration
	start := cap(header) - cap(list)
	for i := declarationSize; i < len(list); i += 2 * declarationSize {
		declarations = append(declarations, declaration{files[binary.LittleEndian.Uint64(list[i:])], start + i})
	}
	return declarations, nil
}

// inputFiles returns the names of the files that a header was made from, by number.
func inputFiles(whole bitstream.Block) (map[uint64]string, error) {
	known := false
	if err := whole.Visit(func(r bitstream.Record) {
		known = known || r.Code == metadataRecord && len(r.Fields) > 0 && r.Fields[0] == knownASTVersion
	}, controlBlock); err != nil || !known {
		return nil, errUnknownFormat
	}
	names := map[uint64]string{}
	return names, whole.Visit(func(r bitstream.Record) {
		if r.Code == inputFileRecord && len(r.Fields) == 8 && r.Fields[7] <= uint64(len(r.Blob)) {
			names[r.Fields[0]] = string(r.Blob[:r.Fields[7]])
		}
	}, controlBlock, inputFilesBlock)
}
