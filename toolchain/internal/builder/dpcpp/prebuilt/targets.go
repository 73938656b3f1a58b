package prebuilt

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// For returns the unlinked bitcode for a bundle such as sycl-nvptx64-nvidia-cuda-sm_80.
// It fails if the files have device code, linked or not, but none that serves that target.
func (c *Contents) For(bundle string) ([][]byte, error) {
	kind, arch := splitTarget(strings.TrimPrefix(bundle, "sycl-"))
	var code [][]byte
	var others []string
	for _, part := range c.Unlinked {
		if partKind, partArch := splitTarget(part.Target); partKind != kind || partArch != arch && partArch != "" {
			others = append(others, strings.TrimSpace(partKind+" "+partArch))
		} else if !bytes.HasPrefix(part.Data, []byte("BC")) {
			return nil, fmt.Errorf("its code for that target is not LLVM bitcode, so %w", ErrUnreadable)
		} else {
			code = append(code, part.Data)
		}
	}
	if len(c.Unlinked) == 0 {
		for _, part := range c.Linked {
			if part.Target == kind && part.serves(arch) {
				return nil, nil
			}
			others = append(others, strings.TrimSpace(part.Target+" "+strings.Join(part.Architectures(), " ")))
		}
	}
	if len(code) > 0 || len(others) == 0 {
		return code, nil
	}
	slices.Sort(others)
	return nil, fmt.Errorf("it has device code only for %s", strings.Join(slices.Compact(others), ", "))
}

// splitTarget takes "nvptx64-nvidia-cuda-sm_80" or "amdgcn-amd-amdhsa--gfx90a" apart.
func splitTarget(target string) (kind, arch string) {
	parts := append(strings.SplitN(target, "-", 4), "", "", "")
	return parts[0], strings.TrimPrefix(parts[3], "-")
}

// serves reports whether linked images run on an architecture, as far as they say.
func (p Part) serves(arch string) bool {
	number := func(arch string) int {
		n, _ := strconv.Atoi(strings.Trim(arch, "sm_af"))
		return n
	}
	processor, _, _ := strings.Cut(arch, ":")
	found := p.Architectures()
	return len(found) == 0 || slices.ContainsFunc(found, func(has string) bool {
		// NVIDIA's driver compiles an older architecture's PTX.
		return has == processor || p.Target == "nvptx64" && number(has) <= number(arch)
	})
}

// Architectures lists what uncompressed NVIDIA and AMD images were built for.
func (p Part) Architectures() []string {
	const (
		fatbinMagic = "\x50\xed\x55\xba\x01\x00\x10\x00"
		archOffset  = 8 + 28 // past the rest of the header, in the first entry
		amdPrefix   = "amdgcn-amd-amdhsa--gfx"
	)
	var found []string
	for _, rest := range bytes.Split(p.Data, []byte(fatbinMagic))[1:] {
		if len(rest) >= archOffset+4 {
			found = append(found, fmt.Sprint("sm_", le.Uint32(rest[archOffset:])))
		}
	}
	for _, rest := range bytes.Split(p.Data, []byte(amdPrefix))[1:] {
		found = append(found, "gfx"+string(rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789abcdef"))]))
	}
	slices.Sort(found)
	return slices.Compact(found)
}
