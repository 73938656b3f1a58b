package image

import "bytes"

// Formats of images that can hold code for several architectures.
const (
	FormatFatbin        = "fatbin"
	FormatOffloadBundle = "offload-bundle"
	FormatOclocArchive  = "ocloc-archive"
)

const (
	spirvMagic   = "\x03\x02\x23\x07"
	bitcodeMagic = "BC\xc0\xde"
)

// contents identifies the bytes of one image.
func (d *decoder) contents(target string, data []byte) (format string, code []Code) {
	single := Code{Kind: KindUnknown, Size: len(data)}
	switch {
	case bytes.HasPrefix(data, []byte(fatbinMagic)):
		return FormatFatbin, d.fatbin(data)
	case bytes.HasPrefix(data, []byte(bundleMagic)):
		return FormatOffloadBundle, d.offloadBundle(data)
	case isCompressedBundle(data):
		return FormatOffloadBundle, d.offloadBundle(d.inflateBundle(data))
	case target == TargetIntelGPU && isArchive(data):
		return FormatOclocArchive, d.oclocArchive(data)
	case target == TargetIntelGPU && isELF(data):
		single = d.intelGPUBinary(data)
	case target == TargetCPU && isELF(data):
		single = d.cpuBinary(data)
	case bytes.HasPrefix(data, []byte(spirvMagic)):
		single.Kind = KindSPIRV
	case bytes.HasPrefix(data, []byte(bitcodeMagic)):
		single.Kind = KindBitcode
	}
	if vendorOf(target) == VendorAny {
		single.Architecture = TargetSPIRV
	}
	return single.Kind, []Code{single}
}
