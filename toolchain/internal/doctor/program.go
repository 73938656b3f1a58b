package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// A Program is a binary with the shared libraries that it loads at start-up.
type Program struct {
	File          string   `json:"file"`
	Architectures []string `json:"architectures"`
	// Runs has an element for each of the report's devices.
	Runs []Run `json:"runs"`

	images  []image.Image // in the order of their registration
	missing []string      // libraries
	libsycl string
}

// A Run is what one device would do with a program.
type Run struct {
	Device  string   `json:"device"`
	Choices []Choice `json:"choices"`
}

var lddLine = regexp.MustCompile(`(?m)^\t(.+?) => (?:not found|(.+) \(0x[0-9a-f]+\))$`)

func readProgram(ctx context.Context, file string) (*Program, error) {
	images, err := image.ReadFile(file)
	if err != nil {
		return nil, err
	}
	p := &Program{File: file, Runs: []Run{}}
	// The loader takes $ORIGIN from the real path.
	path, err := filepath.EvalSymlinks(file)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	// ldd fails on what is not dynamically linked, which then has no libraries.
	libraries, _, _ := runTool(ctx, []string{"LC_ALL=C"}, "ldd", path)
	for _, match := range lddLine.FindAllStringSubmatch(libraries, -1) {
		if match[2] == "" {
			p.missing = append(p.missing, match[1])
			continue
		}
		if strings.HasPrefix(match[1], "libsycl.so") || strings.HasPrefix(match[1], "libsycl-preview.so") {
			p.libsycl = match[2]
		}
		found, err := image.ReadFile(match[2])
		if err != nil {
			return nil, err
		}
		// Libraries are initialized before what depends on them.
		images = append(found, images...)
	}
	p.images, p.Architectures = images, image.Architectures(images)
	return p, nil
}

func (r *Report) checkProgram(cpuFlags []string) {
	p := r.Program
	for _, library := range p.missing {
		r.add(Error, fmt.Sprintf("%s needs %s, which is not found.", p.File, library),
			"Run it where Bazel built it, ship it with its runtime files (sycl_deployment collects them), or put that library's directory on LD_LIBRARY_PATH.")
	}
	linked := slices.DeleteFunc(slices.Clone(p.images), func(img image.Image) bool { return !img.Linked || len(img.Kernels) == 0 })
	if slices.ContainsFunc(p.images, func(img image.Image) bool { return !img.Linked }) {
		r.add(Error, p.File+` holds device code that was never device-linked, so its kernels fail with "No kernel named".`,
			"Build those sources with sycl_library, or link with the SYCL compiler and -fsycl.")
	} else if len(linked) == 0 && len(p.missing) == 0 {
		r.add(Error, p.File+" holds no SYCL kernel, nor do the libraries that it loads at start-up.",
			"Put the sources that have kernels in a sycl_library or sycl_binary. If they are in a plugin, examine the plugin.")
	}
	if len(linked) == 0 {
		return
	}

	// A device that goes unused is only a warning, unless all of them do.
	usable := !slices.ContainsFunc(r.Devices, Device.visible)
	for _, device := range r.Devices {
		choices := choose(device, cpuFlags, linked)
		p.Runs = append(p.Runs, Run{device.String(), choices})
		usable = usable || device.visible() && !slices.ContainsFunc(choices, func(c Choice) bool { return c.Code == nil && !c.LacksAspect })
	}
	severity := Error
	if usable {
		severity = Warning
	}
	for i, device := range r.Devices {
		for _, c := range p.Runs[i].Choices {
			r.checkChoice(severity, device, c, fmt.Sprintf("%s of %s", c.Summary(), p.File))
		}
	}
}

// checkConfiguration checks that each device could run what the settings would build. It serves when no program is given.
func (r *Report) checkConfiguration(cpuFlags []string) {
	images := r.Toolchain.images()
	for _, device := range r.Devices {
		for _, c := range choose(device, cpuFlags, images) {
			r.checkChoice(Warning, device, c, "what these settings build")
		}
	}
}

func (r *Report) checkChoice(severity string, device Device, c Choice, subject string) {
	const merge = "Name all architectures in one build, which merges them into one image, and give libraries that share kernels the same architectures."
	failure := fmt.Sprintf("%s cannot run %s: %s.", device, subject, c.Failure)
	switch {
	case c.LacksAspect:
		r.add(Warning, failure, "Test sycl::device::has() before launching those kernels.")
	case c.Shadowed && c.Code == nil:
		r.add(severity, failure, merge)
	case c.Shadowed:
		r.add(Warning, fmt.Sprintf("%s runs %s as %s, though another image has better code for it.", device, subject, c), merge)
	case c.Code == nil:
		r.add(severity, failure, buildFor(device))
	}
}

// buildFor says which setting gives a program code for device.
func buildFor(device Device) string {
	for _, v := range gpuVendors {
		if v.vendor == device.Vendor && device.Architecture != "" {
			return "Build with " + settingFlag(v.setting, processor(device.Architecture)) + "."
		}
	}
	if device.Vendor == image.VendorCPU {
		return "Build with " + settingFlag("jit", "true") + " and no cpu_arch, or with a cpu_arch that this CPU has."
	}
	return "Build with " + settingFlag("jit", "true") + "."
}

// images returns stand-ins for the images of one kernel built for t's targets.
func (t *Toolchain) images() []image.Image {
	var images []image.Image
	for _, name := range t.Targets {
		target := settings.TargetNamed(name)
		img := image.Image{Target: target.Backend.ShortTriple(), Kernels: []image.Kernel{{}}}
		kinds := []string{image.KindUnknown}
		switch target.Backend {
		case catalogue.NVIDIA:
			img.Target, kinds = image.TargetNVIDIA, []string{image.KindCubin, image.KindPTX}
		case catalogue.AMD:
			img.Target = image.TargetAMD
		case catalogue.Intel:
			img.CompileTarget = target.Alias()
		}
		merges := target.Backend == catalogue.NVIDIA || target.Backend == catalogue.AMD
		if last := len(images) - 1; !merges || last < 0 || images[last].Target != img.Target {
			images = append(images, img)
		}
		into := &images[len(images)-1]
		into.Architectures = append(into.Architectures, target.Arch)
		for _, kind := range kinds {
			into.Code = append(into.Code, image.Code{Kind: kind, Architecture: target.Arch})
		}
	}
	return images
}

func (d Device) visible() bool { return d.Selector != "" }

func (d Device) String() string {
	text := strings.TrimSpace(d.Selector + " " + d.Name)
	if d.Architecture != "" {
		text += " (" + d.Architecture + ")"
	}
	return text
}

// Summary names the kernel of a choice, or counts them if there are several.
func (c Choice) Summary() string {
	if len(c.Kernels) == 1 {
		return "the kernel " + c.Kernels[0]
	}
	return fmt.Sprintf("%d kernels", len(c.Kernels))
}
