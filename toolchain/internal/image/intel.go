package image

import (
	"debug/elf"
	"fmt"
)

const (
	machineIntelGT    elf.Machine = 205
	noteProductConfig             = 6 // the GPU's IP version
)

// intelGPUs names GPUs by IP version less the revision, which tells steppings apart.
var intelGPUs = map[string]string{
	"8.0": "bdw", "9.0": "skl", "9.1": "kbl", "9.2": "cfl", "9.3": "apl", "9.4": "glk", "9.5": "whl",
	"9.6": "aml", "9.7": "cml", "11.0": "icllp", "11.2": "ehl", "12.0": "tgllp", "12.1": "rkl",
	"12.2": "adl_s", "12.3": "adl_p", "12.4": "adl_n", "12.10": "dg1", "12.55": "acm_g10",
	"12.56": "acm_g11", "12.57": "acm_g12", "12.60": "pvc", "12.61": "pvc_vg", "12.70": "mtl_u",
	"12.71": "mtl_h", "12.74": "arl_h", "20.1": "bmg_g21", "20.2": "bmg_g31", "20.4": "lnl_m",
	"30.0": "ptl_h", "30.1": "ptl_u", "30.3": "wcl",
}

// oclocArchive lists the binaries that ocloc packs together when given several devices.
func (d *decoder) oclocArchive(data []byte) []Code {
	code := []Code{}
	for name, member := range d.members(data) {
		if isELF(member) && name != "generic_ir" {
			code = append(code, d.intelGPUBinary(member))
		}
	}
	return code
}

func (d *decoder) intelGPUBinary(data []byte) Code {
	file := d.elf(data)
	if file.machine != machineIntelGT {
		return Code{Kind: KindUnknown, Size: len(data)}
	}
	code := Code{Kind: KindZebin, Size: len(data)}
	notes := file.section(".note.intelgt.compat")
	for offset := uint64(0); notes != nil && offset+12 <= uint64(len(notes.data)) && d.charge(12); {
		note := record(notes.data[offset:])
		value := offset + 12 + align4(note.u32(0))
		if note.u32(8) == noteProductConfig {
			code.Architecture = intelGPUName(d.record(notes.data, value, 4, "the GPU's version").u32(0))
		}
		offset = value + align4(note.u32(4))
	}
	return code
}

// intelGPUName returns the name for an IP version, or else the version as ocloc spells it.
func intelGPUName(ip uint64) string {
	release := fmt.Sprintf("%d.%d", ip>>22, ip>>14&0xff)
	if name, ok := intelGPUs[release]; ok {
		return name
	}
	return fmt.Sprintf("%s.%d", release, ip&0x3f)
}

// cpuBinary identifies the output of opencl-aot, whose ELF flags give the instruction set.
func (d *decoder) cpuBinary(data []byte) Code {
	isa := map[uint64]string{1: "sse4.2", 2: "avx", 3: "avx2", 4: "avx512"}
	return Code{Kind: KindCPUBinary, Architecture: isa[d.record(data, 0, 64, "the ELF header").u32(48)], Size: len(data)}
}

func align4(n uint64) uint64 { return (n + 3) &^ 3 }
