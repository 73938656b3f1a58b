package merge

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
)

var le = binary.LittleEndian

// joinFatbins concatenates the entries of CUDA fatbins. A fatbin is a 16-byte
// header (magic, version, header size, size of the rest) followed by entries
// that refer to nothing outside themselves.
func joinFatbins(fatbins [][]byte) ([]byte, error) {
	const magic, headerSize = 0xBA55ED50, 16
	var joined []byte
	for _, fatbin := range fatbins {
		if len(fatbin) < headerSize || le.Uint32(fatbin) != magic || le.Uint16(fatbin[6:]) != headerSize ||
			le.Uint64(fatbin[8:]) > uint64(len(fatbin)-headerSize) {
			return nil, errors.New("an NVIDIA image is not a fatbin; please report that, with the versions of the compiler and CUDA")
		}
		if joined == nil {
			joined = bytes.Clone(fatbin[:headerSize])
		}
		joined = append(joined, fatbin[headerSize:][:le.Uint64(fatbin[8:])]...)
		le.PutUint64(joined[8:], uint64(len(joined)-headerSize))
	}
	return joined, nil
}

const bundleMagic = "__CLANG_OFFLOAD_BUNDLE__"

type bundleEntry struct {
	id   string
	code []byte
}

// joinBundles writes the code objects of clang offload bundles into one, which
// is what HIP's own compiler gives for several architectures.
func joinBundles(bundles [][]byte) ([]byte, error) {
	var entries []bundleEntry
	for i, bundle := range bundles {
		found, err := readBundle(bundle)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			if i == 0 || !strings.HasPrefix(entry.id, "host-") {
				entries = append(entries, entry)
			}
		}
	}
	return writeBundle(entries), nil
}

// readBundle parses the magic, a count, and for each entry its offset, size,
// the length of its id and the id.
func readBundle(bundle []byte) ([]bundleEntry, error) {
	malformed := errors.New("an AMD image is not an offload bundle; please report that, with the version of the compiler")
	rest, ok := bytes.CutPrefix(bundle, []byte(bundleMagic))
	if !ok || len(rest) < 8 {
		return nil, malformed
	}
	var entries []bundleEntry
	count, rest := le.Uint64(rest), rest[8:]
	for range count {
		if len(rest) < 24 {
			return nil, malformed
		}
		offset, size, idLength := le.Uint64(rest), le.Uint64(rest[8:]), le.Uint64(rest[16:])
		rest = rest[24:]
		if total := uint64(len(bundle)); idLength > uint64(len(rest)) || offset > total || size > total-offset {
			return nil, malformed
		}
		entries = append(entries, bundleEntry{string(rest[:idLength]), bundle[offset:][:size]})
		rest = rest[idLength:]
	}
	return entries, nil
}

func writeBundle(entries []bundleEntry) []byte {
	const alignment = 4096
	headerSize := len(bundleMagic) + 8
	for _, entry := range entries {
		headerSize += 24 + len(entry.id)
	}
	header := le.AppendUint64([]byte(bundleMagic), uint64(len(entries)))
	var body []byte
	for _, entry := range entries {
		body = append(body, make([]byte, -(headerSize+len(body))&(alignment-1))...)
		for _, field := range []int{headerSize + len(body), len(entry.code), len(entry.id)} {
			header = le.AppendUint64(header, uint64(field))
		}
		header = append(header, entry.id...)
		body = append(body, entry.code...)
	}
	return append(header, body...)
}
