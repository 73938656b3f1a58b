// Package prebuilt finds the device code in objects, archives and shared
// libraries that another build made.
package prebuilt

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/object"
)

// A Part is the code of one object for one device target.
type Part struct {
	// Target is a triple and perhaps an architecture or, if the code is linked, the triple's first word.
	Target string
	Data   []byte
}

// Contents is the device code of some files.
type Contents struct {
	Unlinked []Part // as `icpx -fsycl -c` writes it, from objects that define device symbols
	Linked   []Part // images that the file registers itself

	HasImageObject bool // whether any of those is not in a shared library
	CallsIntel     bool // whether host code may need the libraries of Intel's compiler
}

const (
	sectionPrefix = "__CLANG_OFFLOAD_BUNDLE__sycl-"
	symbolSection = ".tgtsym"
	newSection    = ".llvm.offloading"
	archiveMagic  = "!<arch>\n"
)

var (
	le = binary.LittleEndian

	// ErrUnreadable marks a file that has device code in a form that cannot be linked.
	ErrUnreadable = errors.New("rules_sycl cannot read its device code. Build it again without -flto and --offload-new-driver, or from source with a sycl_library")

	intelLibraries = []string{"\x00libimf.so", "\x00libintlc.so", "\x00libirng.so", "\x00libsvml.so"}

	errThin = errors.New("it is a thin archive, which does not hold its objects. Make the archive again without --thin, or name the objects")
)

// AddFile adds a file's device code. The file stays mapped, so only that is read.
func (c *Contents) AddFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	data, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err == nil {
		err = c.Add(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Add adds the device code of an ELF file or an archive. Other files, such as linker scripts, have none.
func (c *Contents) Add(file []byte) error {
	if bytes.HasPrefix(file, []byte("!<thin>\n")) {
		return errThin
	}
	members, isArchive := bytes.CutPrefix(file, []byte(archiveMagic))
	if !isArchive {
		return c.addObject(file)
	}
	const headerSize, sizeStart, sizeEnd = 60, 48, 58
	for len(members) >= headerSize {
		size, err := strconv.ParseUint(strings.TrimSpace(string(members[sizeStart:sizeEnd])), 10, 63)
		member, ok := object.Slice(members, headerSize, size)
		if err != nil || !ok {
			return object.ErrMalformed
		}
		if err := c.addObject(member); err != nil {
			return err
		}
		members = members[min(headerSize+size+size%2, uint64(len(members))):]
	}
	return nil
}

func (c *Contents) addObject(file []byte) error {
	if bytes.HasPrefix(file, []byte("__CLANG_OFFLOAD_BUNDLE__")) {
		return fmt.Errorf("it was compiled with -flto, so %w", ErrUnreadable)
	}
	if !bytes.HasPrefix(file, []byte("\x7fELF\x02\x01")) {
		return nil
	}
	sections, err := object.Sections(file)
	var unlinked []Part
	const typeField, sharedType = 16, 3
	defines, shared := false, len(sections) > 0 && le.Uint16(file[typeField:]) == sharedType
	for _, s := range sections {
		target, isCode := strings.CutPrefix(s.Name, sectionPrefix)
		loaded := s.Flags&elf.SHF_ALLOC != 0
		switch {
		case s.Name == newSection && !loaded && bytes.Contains(s.Data, []byte("sycl")):
			return fmt.Errorf("it was compiled by the new offload driver, so %w", ErrUnreadable)
		case s.Name == symbolSection:
			defines = len(s.Data) > 0
		case s.Name == ".comment" && !shared && bytes.Contains(s.Data, []byte("Intel(R) oneAPI")):
			c.CallsIntel = true
		case s.Name == ".dynstr":
			c.CallsIntel = c.CallsIntel || slices.ContainsFunc(intelLibraries, func(name string) bool { return bytes.Contains(s.Data, []byte(name)) })
		case isCode && loaded:
			c.HasImageObject = c.HasImageObject || !shared
			c.Linked = append(c.Linked, Part{target, s.Data})
		case isCode:
			unlinked = append(unlinked, Part{target, s.Data})
		}
	}
	if defines {
		c.Unlinked = append(c.Unlinked, unlinked...)
	}
	return err
}
