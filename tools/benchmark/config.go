package main

import (
	"slices"
	"strings"
)

const jitTarget = "spir64"

// A config is what a build is for. Its methods spell it for each build system.
type config struct {
	targets  string // separated by commas
	hostArch string
	without  string // a feature of the rules to turn off
}

// vendorOf returns a GPU's build setting and the prefix of its -fsycl-targets name.
func vendorOf(target string) (setting, prefix string) {
	switch {
	case strings.HasPrefix(target, "sm_"):
		return "cuda_arch", "nvidia_gpu_"
	case strings.HasPrefix(target, "gfx"):
		return "hip_arch", "amd_gpu_"
	}
	return "intel_arch", "intel_gpu_"
}

func (c config) gpus() []string {
	return slices.DeleteFunc(strings.Split(c.targets, ","), func(target string) bool { return target == jitTarget })
}

func (c config) bazelFlags() []string {
	flags := []string{"--compilation_mode=opt"}
	for _, gpu := range c.gpus() {
		setting, _ := vendorOf(gpu)
		flags = append(flags, "--@rules_sycl//sycl:"+setting+"="+gpu)
	}
	if c.hostArch != "" {
		flags = append(flags, "--@rules_sycl//sycl:host_arch="+c.hostArch)
	}
	if c.without != "" {
		flags = append(flags, "--features=-"+c.without)
	}
	return flags
}

// cxxFlags are what the rules give icpx under -c opt.
func (c config) cxxFlags() []string {
	flags := []string{"-O2", "-DNDEBUG", "-fp-model=precise", "-no-intel-lib"}
	if c.hostArch != "" {
		flags = append(flags, "-march="+c.hostArch)
	}
	return flags
}

func (c config) syclFlags() []string {
	targets := []string{jitTarget}
	for _, gpu := range c.gpus() {
		_, prefix := vendorOf(gpu)
		targets = append(targets, prefix+gpu)
	}
	return []string{"-fsycl", "-fsycl-targets=" + strings.Join(targets, ",")}
}
