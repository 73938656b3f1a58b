package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

// limits are the most registers and spills that kernels may have. A negative limit is not checked.
type limits struct {
	MaxRegisters  int `json:"max_registers"`
	MaxSpillBytes int `json:"max_spill_bytes"`
	// The limits apply to the kernels whose names contain one of Kernels, on Architectures. An empty list selects all.
	Kernels       []string `json:"kernels"`
	Architectures []string `json:"architectures"`
}

// check fails also where it finds nothing to check, so that a renamed kernel does not escape.
func (l limits) check(kernels []image.Usage) error {
	if len(kernels) == 0 {
		return errors.New("no kernel can be compared with the limits: only machine code for a GPU records its registers and spills, " +
			"so build with --@rules_sycl//sycl:cuda_arch, hip_arch or intel_arch")
	}
	onArchitecture := func(k image.Usage, name string) bool { return k.Architecture == name }
	named := func(k image.Usage, part string) bool { return strings.Contains(k.Name, part) }
	kernels, err := selectKernels(kernels, l.Architectures, onArchitecture, "limited_architectures has %q, for which no kernel records its registers and spills")
	if err != nil {
		return err
	}
	if kernels, err = selectKernels(kernels, l.Kernels, named, "limited_kernels has %q, which is in no kernel's name"); err != nil {
		return err
	}
	var errs []error
	for _, k := range kernels {
		errs = append(errs, within(k, "max_registers", k.Registers, l.MaxRegisters), within(k, "max_spill_bytes", k.SpillBytes, l.MaxSpillBytes))
	}
	return errors.Join(errs...)
}

func selectKernels(all []image.Usage, wanted []string, matches func(image.Usage, string) bool, complaint string) ([]image.Usage, error) {
	for _, want := range wanted {
		if !slices.ContainsFunc(all, func(k image.Usage) bool { return matches(k, want) }) {
			return nil, fmt.Errorf(complaint+"; `bazel run @rules_sycl//toolchain/cmd/syclconfig -- kernels FILE` lists the kernels", want)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(k image.Usage) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(want string) bool { return matches(k, want) })
	}), nil
}

func within(k image.Usage, attribute string, figure *int, limit int) error {
	switch {
	case limit < 0:
	case figure == nil:
		return fmt.Errorf("%s on %s: its code does not record the figure that %s limits; leave it out with limited_architectures or limited_kernels", k.Name, k.Architecture, attribute)
	case *figure > limit:
		return fmt.Errorf("%s on %s: %d is over %s = %d", k.Name, k.Architecture, *figure, attribute, limit)
	}
	return nil
}
