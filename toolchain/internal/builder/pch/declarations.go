package pch

import (
	"encoding/binary"
	"errors"
)

// The parts of clang's AST file that say which file each top-level declaration
// comes from. The numbers are those of clang/Serialization/ASTBitCodes.h.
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
	whole := topLevel(header)
	names, err := inputFiles(whole)
	if err != nil {
		return nil, err
	}
	lists := map[uint64][]byte{}
	if err := whole.visit(func(r record) { lists[r.code] = r.blob }, astBlock); err != nil {
		return nil, err
	}
	byFile, list := lists[byFileRecord], lists[topLevelRecord]
	known, files := uint64(len(byFile)/declarationSize), map[uint64]string{}
	err = whole.visit(func(r record) {
		if r.code != fileEntryRecord || len(r.fields) != 8 {
			return
		}
		for i := r.fields[6]; i < min(known, r.fields[6]+r.fields[7]); i++ {
			files[binary.LittleEndian.Uint64(byFile[i*declarationSize:])] = names[r.fields[4]]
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
func inputFiles(whole block) (map[uint64]string, error) {
	known := false
	if err := whole.visit(func(r record) {
		known = known || r.code == metadataRecord && len(r.fields) > 0 && r.fields[0] == knownASTVersion
	}, controlBlock); err != nil || !known {
		return nil, errUnknownFormat
	}
	names := map[uint64]string{}
	return names, whole.visit(func(r record) {
		if r.code == inputFileRecord && len(r.fields) == 8 && r.fields[7] <= uint64(len(r.blob)) {
			names[r.fields[0]] = string(r.blob[:r.fields[7]])
		}
	}, controlBlock, inputFilesBlock)
}
