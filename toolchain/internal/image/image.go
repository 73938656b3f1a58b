// Package image lists the SYCL device images in an executable, shared library,
// archive or object file, and the registers and memory that their kernels use. It only
// reads: no tool and no part of the file is run. The commands inspect, kernels and
// doctor of syclconfig use it, and so does sycl_images_test.
package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
)

// Vendors of the devices that an image is for.
const (
	VendorAny    = "any" // SPIR-V, compiled at run time
	VendorNVIDIA = "nvidia"
	VendorAMD    = "amd"
	VendorIntel  = "intel" // Intel GPUs
	VendorCPU    = "cpu"
)

// Targets, by which the SYCL runtime tells images apart.
const (
	TargetSPIRV    = "spir64"
	TargetIntelGPU = "spir64_gen"
	TargetCPU      = "spir64_x86_64"
	TargetNVIDIA   = "nvptx64"
	TargetAMD      = "amdgcn"
)

// Kinds of code.
const (
	KindSPIRV      = "spirv"
	KindBitcode    = "llvm-bitcode"
	KindCubin      = "cubin"
	KindPTX        = "ptx"
	KindCodeObject = "code-object" // AMD
	KindZebin      = "zebin"       // Intel GPU
	KindCPUBinary  = "opencl-cpu"
	KindUnknown    = "unknown"
)

// An Image is one unit of device code: the runtime picks one image for each
// kernel and device, and hands it to that device's driver.
type Image struct {
	// Member is the archive member that holds the image, if any.
	Member string `json:"member,omitempty"`
	Vendor string `json:"vendor"`
	Target string `json:"target"`
	// Format names the container, or the kind of code if there is none.
	Format string `json:"format"`
	// Architectures are those of Code, once each.
	Architectures []string `json:"architectures"`
	Code          []Code   `json:"code"`
	// Size is the number of bytes in the file.
	Size       int  `json:"size"`
	Compressed bool `json:"compressed"`
	// Linked is false for the bitcode in a fat object, which awaits a device link.
	Linked bool `json:"linked"`
	// Aspects are the optional device features that the kernels need.
	Aspects []string `json:"aspects,omitempty"`
	// CompileTarget, if set, restricts the image to devices of that name.
	CompileTarget string   `json:"compile_target,omitempty"`
	Kernels       []Kernel `json:"kernels"`
}

// Code is what an image holds for one architecture.
type Code struct {
	Kind string `json:"kind"`
	// Architecture is spelled as the build settings spell it, and is "spir64"
	// for SPIR-V. It is empty if the file does not record it.
	Architecture string `json:"architecture"`
	Size         int    `json:"size"`
}

// A Kernel is an entry point of an image.
type Kernel struct {
	Name   string `json:"name"`
	Symbol string `json:"symbol"`
}

// ReadFile returns the images of the named file, in file order.
func ReadFile(name string) ([]Image, error) { return mapped(name, Read) }

// mapped gives the contents of the named file to a reader whose result does not refer to them.
func mapped[T any](name string, read func([]byte) (T, error)) (none T, _ error) {
	// Opening a FIFO would block.
	info, err := os.Stat(name)
	if err != nil {
		return none, err
	}
	if !info.Mode().IsRegular() {
		return none, fmt.Errorf("%s: not a regular file", name)
	}
	if info.Size() == 0 {
		return none, fmt.Errorf("%s: the file is empty", name)
	}
	f, err := os.Open(name)
	if err != nil {
		return none, err
	}
	defer f.Close()
	// A mapping costs memory only for the pages that are looked at.
	data, err := syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return none, &os.PathError{Op: "map", Path: name, Err: err}
	}
	result, err := read(data)
	if err = errors.Join(err, syscall.Munmap(data)); err != nil {
		return none, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

// Read returns the images in the contents of a file. The result does not refer to data.
func Read(data []byte) ([]Image, error) {
	d := newDecoder(len(data))
	defer d.close()
	images := d.hostFile(data)
	if d.err != nil {
		return nil, d.err
	}
	return images, nil
}

func (d *decoder) hostFile(data []byte) []Image {
	switch {
	case isELF(data):
		return d.hostObject(data)
	case isArchive(data):
		return d.hostArchive(data)
	case bytes.HasPrefix(data, []byte(thinArchiveMagic)):
		d.failf("a thin archive holds no code: inspect the objects that it names")
	default:
		d.failf("not an ELF executable, shared library, object or archive (it starts with %q)", data[:min(len(data), 8)])
	}
	return nil
}

// Architectures returns the architectures of images, sorted and once each.
func Architectures(images []Image) []string {
	all := []string{}
	for _, img := range images {
		all = append(all, img.Architectures...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (d *decoder) hostArchive(data []byte) []Image {
	var images []Image
	for name, member := range d.members(data) {
		if !isELF(member) {
			continue
		}
		found := d.hostObject(member)
		if d.err != nil {
			d.err = fmt.Errorf("member %q: %w", name, d.err)
		}
		for i := range found {
			found[i].Member = name
		}
		images = append(images, found...)
	}
	return images
}

func (d *decoder) hostObject(data []byte) []Image {
	file := d.elf(data)
	if d.err == nil && len(file.sections) == 0 {
		d.failf("the ELF file has no section headers, which are needed to find device images")
	}
	if file.kind == elf.ET_REL && file.section(".llvm.offloading") != nil {
		d.failf("objects made with --offload-new-driver are not supported: inspect the linked program")
	}
	return append(d.registeredImages(file), d.unlinkedImages(file)...)
}

func newImage(target, format string, code []Code, size int) Image {
	img := Image{Vendor: vendorOf(target), Target: target, Format: format, Code: code, Size: size, Architectures: []string{}, Kernels: []Kernel{}}
	seen := map[string]bool{"": true}
	for _, c := range code {
		if !seen[c.Architecture] {
			seen[c.Architecture] = true
			img.Architectures = append(img.Architectures, c.Architecture)
		}
	}
	return img
}

func vendorOf(target string) string {
	switch target {
	case TargetSPIRV, "spir", "spirv64":
		return VendorAny
	case TargetNVIDIA, "llvm_nvptx64":
		return VendorNVIDIA
	case TargetAMD, "llvm_amdgcn":
		return VendorAMD
	case TargetIntelGPU:
		return VendorIntel
	case TargetCPU, "native_cpu":
		return VendorCPU
	}
	return "unknown"
}
