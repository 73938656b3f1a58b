package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// toolchain is how to run by hand the compiler that the rules resolved.
type toolchain struct {
	compiler, version   string
	cxxFlags, syclFlags []string
	env                 []string
}

// description is the part of sycl/private/description.bzl's output that is needed.
type description struct {
	Error    string
	Compiler struct {
		Kind, Path, Version string
		Flags               []string
	}
	Environment map[string]string
	Runtime     []string
	Toolkits    map[string]struct{ Root string }
}

func (b *bazel) describeToolchain(c config) (toolchain, error) {
	const target = "@rules_sycl//sycl:description"
	if _, _, err := b.buildTargets(c, target); err != nil {
		return toolchain{}, err
	}
	file, err := b.command(slices.Concat([]string{"cquery", "--output=files"}, b.flags, c.bazelFlags(), []string{target})...).Output()
	if err != nil {
		return toolchain{}, err
	}
	data, err := os.ReadFile(filepath.Join(b.outputBase(), "execroot", "_main", strings.TrimSpace(string(file))))
	if err != nil {
		return toolchain{}, err
	}
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return toolchain{}, err
	}
	if d.Error != "" {
		return toolchain{}, errors.New(d.Error)
	}
	if d.Compiler.Kind != "icpx" {
		return toolchain{}, errors.New("the benchmark's flags are those of icpx, and the project's toolchain is another compiler")
	}
	return d.toolchain(b.outputBase()), nil
}

// toolchain resolves d's paths, which are all in external repositories.
func (d description) toolchain(outputBase string) toolchain {
	abs := func(path ...string) string { return filepath.Join(append([]string{outputBase}, path...)...) }
	t := toolchain{compiler: abs(d.Compiler.Path), version: d.Compiler.Version}
	// These macros only redact the date, and CMake's checks mangle their quotes.
	t.cxxFlags = slices.DeleteFunc(d.Compiler.Flags, func(flag string) bool { return strings.Contains(flag, `"`) })
	if cuda, ok := d.Toolkits["nvidia"]; ok {
		t.syclFlags = append(t.syclFlags, "--cuda-path="+abs(cuda.Root), "-Wno-unknown-cuda-version")
	}
	if rocm, ok := d.Toolkits["amd"]; ok {
		t.syclFlags = append(t.syclFlags, "--rocm-device-lib-path="+abs(rocm.Root, "bitcode"))
	}
	if ocloc, ok := d.Toolkits["intel"]; ok {
		t.env = append(t.env, "PATH="+abs(ocloc.Root, "bin")+":"+os.Getenv("PATH"))
	}
	for name, file := range d.Environment {
		t.env = append(t.env, name+"="+abs(file))
	}
	// A run path, unlike LD_LIBRARY_PATH, leaves CMake and the linker alone.
	for _, file := range d.Runtime {
		if flag := "-Wl,-rpath," + filepath.Dir(abs(file)); !slices.Contains(t.syclFlags, flag) {
			t.syclFlags = append(t.syclFlags, flag)
		}
	}
	return t
}
