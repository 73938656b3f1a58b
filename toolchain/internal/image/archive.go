package image

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
	memberHeaderSize = 60
)

func isArchive(data []byte) bool { return bytes.HasPrefix(data, []byte(archiveMagic)) }

// members yields the name and contents of each member of a GNU ar archive.
func (d *decoder) members(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var longNames []byte
		for offset := uint64(len(archiveMagic)); offset < uint64(len(data)) && d.charge(itemCost); {
			header := d.record(data, offset, memberHeaderSize, "an archive member's header")
			size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 64)
			if err != nil || string(header[58:]) != "`\n" {
				d.failf("damaged archive: no member starts at offset %d", offset)
			}
			member := d.slice(data, offset+memberHeaderSize, size, "an archive member")
			offset += memberHeaderSize + size + size%2

			name := strings.TrimSpace(string(header[:16]))
			switch name {
			case "/":
				d.checkIndex(data, member)
				continue
			case "//":
				longNames = member
				continue
			}
			if at, err := strconv.ParseUint(strings.TrimPrefix(name, "/"), 10, 64); err == nil && name[0] == '/' {
				name = d.text(longNames, at, '\n', "an archive member's name")
			}
			if d.err != nil || !yield(strings.TrimSuffix(name, "/"), member) {
				return
			}
		}
	}
}

// checkIndex finds an archive that was cut between two members, by the last
// member that its symbol index names.
func (d *decoder) checkIndex(archive, index []byte) {
	count := uint64(binary.BigEndian.Uint32(d.record(index, 0, 4, "the archive's index")))
	if count > 0 {
		last := binary.BigEndian.Uint32(d.record(index, 4*count, 4, "the archive's index"))
		d.slice(archive, uint64(last), memberHeaderSize, "the archive's last member")
	}
}
