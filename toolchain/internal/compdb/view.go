package compdb

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// A view is the way in which the editor sees SYCL files: as the host pass does, or
// with the macros of one device.
//
// clangd cannot parse a file as a device pass does: given -fsycl, it switches
// to the host's triple and turns SYCL off. So every view is a host parse, and a
// device's view adds that device's macros once the SYCL headers have been read.

// ParseDevice returns the target that any device setting takes name for.
func ParseDevice(name string) (*settings.Target, error) {
	for _, setting := range []string{settings.CUDAArch, settings.HIPArch, settings.IntelArch, settings.CPUArch, settings.Targets} {
		resolved, err := settings.Resolve(settings.Values{setting: {name}}, false, settings.Environment{})
		if err == nil && len(resolved.Targets) == 1 && !slices.Contains(settings.OnWords(), strings.ToLower(name)) {
			return &resolved.Targets[0], nil
		}
	}
	return nil, fmt.Errorf(`%q is not one device: give spir64 or an architecture from "syclconfig archs", such as sm_80, gfx90a or pvc`, name)
}

// viewFlags returns the flags that take the place of -fsycl. For a device it writes a header into dir.
func viewFlags(ctx context.Context, compiler string, device *settings.Target, dir string) ([]string, error) {
	if filepath.Base(compiler) == "acpp" {
		return adaptiveCppView(ctx, compiler, device)
	}
	include, err := syclInclude(compiler)
	if err != nil {
		return nil, err
	}
	flags := []string{"-Xclang", "-fsycl-is-host", "-Xclang", "-sycl-std=2020",
		"-isystem", filepath.Join(include, "sycl", "stl_wrappers"), "-isystem", include}
	if device == nil {
		return flags, nil
	}
	macros, err := deviceMacros(ctx, compiler, *device)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	header := filepath.Join(dir, device.ID+".hpp")
	return append(flags, "-include", header), replaceFile(header, []byte(viewHeader(*device, macros)))
}

// syclInclude returns the directory of the SYCL headers that belong to compiler.
func syclInclude(compiler string) (string, error) {
	path := compiler
	if resolved, err := filepath.EvalSymlinks(compiler); err == nil {
		path = resolved
	}
	// The compiler is in bin/ or in bin/compiler/.
	for _, root := range []string{"..", "../.."} {
		include := filepath.Join(filepath.Dir(path), root, "include")
		if _, err := os.Stat(filepath.Join(include, "sycl", "sycl.hpp")); err == nil {
			return include, nil
		}
	}
	return "", fmt.Errorf(`found no include/sycl/sycl.hpp beside %s: "syclconfig doctor" examines the toolchain`, compiler)
}

// deviceMacros returns the compiler's list of the macros that a device pass starts with.
func deviceMacros(ctx context.Context, compiler string, device settings.Target) (string, error) {
	args := []string{"-fsycl", "-fsycl-device-only", "-fsycl-targets=" + device.Backend.ShortTriple(), "-nogpulib", "-fno-sycl-libspirv"}
	if device.Backend == catalogue.NVIDIA || device.Backend == catalogue.AMD {
		args = append(args, "-Xsycl-target-backend", "--offload-arch="+device.Arch)
	}
	cmd := exec.CommandContext(ctx, compiler, append(args, "-dM", "-E", "-o", "-", "-x", "c++", os.DevNull)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	macros, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("asking the compiler for the macros of %s: %w\n%s", device.Name, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(macros), nil
}

// identityMacro matches the macros that say which device a pass is for. Those
// for the sizes of types must keep the host's values.
var identityMacro = regexp.MustCompile(`(?m)^#define (__(?:SYCL_DEVICE_ONLY|SYCL_CUDA_ARCH|SYCL_TARGET_|SPIR(?:64)?__|NVPTX|PTX_|AMD|amdgcn|gfx|GFX)\w*) .*$`)

func viewHeader(device settings.Target, macros string) string {
	// The driver leaves these out when it only preprocesses.
	if alias := device.Alias(); alias != "" {
		macros += "#define __SYCL_TARGET_" + strings.ToUpper(alias) + "__ 1\n"
	} else if device.Backend == catalogue.CPU {
		macros += "#define __SYCL_TARGET_INTEL_X86_64__ 1\n"
	}
	var header strings.Builder
	fmt.Fprintf(&header, "// The view of %s, written by syclconfig compdb.\n#include <sycl/sycl.hpp>\n", device.Name)
	for _, match := range identityMacro.FindAllStringSubmatch(macros, -1) {
		fmt.Fprintf(&header, "#undef %s\n%s\n", match[1], match[0])
	}
	return header.String()
}
