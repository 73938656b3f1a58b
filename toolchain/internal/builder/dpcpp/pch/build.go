// Package pch precompiles <sycl/sycl.hpp> or a header of the user's, and decides,
// source by source, whether compiling with the result means the same as compiling without.
package pch

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// The macros that tell precompiled.hpp what to include, and what to declare before that.
const (
	selector    = "__RULES_SYCL_HEADER"
	kernelNames = "__RULES_SYCL_KERNEL_NAMES"
)

// selecting returns the options with those macros.
func (x *Index) selecting(options plan.Job) plan.Job {
	if x.Named == "" {
		return options
	}
	return options.With("-iquote", ".", "-D", selector+`="`+x.Named+`"`, "-D", kernelNames+"="+x.KernelNames)
}

// Build precompiles source, which is sycl/private/dpcpp/precompiled.hpp, with the options of a pass. named is the user's header
// that it is to include, if any. For the host's copy of that, device is the index of a device's.
//
// An error means that the user's header does not compile. Where only precompiling fails, the index says so, and passes do without.
func Build(c *plan.Compiler, options plan.Job, source, named string, device *Index, output string) (*Index, error) {
	x := newIndex()
	options = options.WithoutPairs(includeFlags...)
	x.Source, x.Named, x.Options, x.Flags = plan.Normalize(source), named, significant(options), c.Flags
	x.HasKernels, x.KernelNames = device.HasKernels, device.KernelNames
	if named == "" {
		// These are for the passes' own files, which this action does not have.
		options = options.WithoutPairs("-I", "-iquote", "-isystem")
	} else if isForDevice(options) {
		if obstacle, err := x.probe(c, options); err != nil || obstacle != "" {
			return Failed(obstacle), err
		}
	}
	if err := x.precompile(c, options, output); err != nil {
		return Failed(err.Error()), nil
	}
	return x, nil
}

// Failed returns the index of a header that could not be precompiled.
func Failed(reason string) *Index {
	return &Index{Failure: "the header was not precompiled: " + reason}
}

func (x *Index) precompile(c *plan.Compiler, options plan.Job, output string) error {
	// Every pass waits for this action, so the survey is made meanwhile.
	surveyed := make(chan error)
	// Without timestamps the result is the same, and valid, in every checkout.
	job := x.selecting(options).With("-emit-pch", "-w", "-fno-pch-timestamp", "-o", output, "-x", "c++", x.Source)
	if !x.HasKernels {
		// A kernel enters the integration header only in the pass that instantiates it.
		job = job.With("-fpch-instantiate-templates")
	}
	s := newSurvey(x)
	go func() { surveyed <- s.run(c, options) }()
	messages, err := c.Capture(job)
	if err != nil {
		err = errors.New(FirstError(messages))
	}
	if err := cmp.Or(err, <-surveyed); err != nil {
		return err
	}
	if x.Counter < 0 || len(x.Predefined) == 0 {
		return errUnrecognised
	}
	if !isForDevice(options) {
		return nil
	}
	return x.makeLean(output, s.walked)
}

// probe compiles the user's header plainly for a device, which shows its errors and warnings, and what it adds
// to the integration header and footer. A pass would lose those additions if it only read the header back.
// So probe notes the header's kernels, and returns any other addition as the obstacle to precompiling.
func (x *Index) probe(c *plan.Compiler, options plan.Job) (obstacle string, err error) {
	header, footer := c.Temp("header.h"), c.Temp("footer.h")
	if err := c.Run(options.With("-fsyntax-only", plan.HeaderFlag+header, plan.FooterFlag+footer, "-include", x.Named, "-x", "c++", os.DevNull)); err != nil {
		return "", err
	}
	text, headerErr := os.ReadFile(header)
	variables, footerErr := os.ReadFile(footer)
	switch err := cmp.Or(headerErr, footerErr); {
	case err != nil:
		return err.Error(), nil
	case strings.Contains(string(text), "__sycl_kernel_"):
		return "it has a free function kernel, which each pass must see declared", nil
	case strings.Contains(string(variables), "namespace"):
		return "it has a specialization constant, device global or pipe, which each pass must see declared", nil
	case strings.Contains(string(text), `"_Z`):
		x.HasKernels, x.KernelNames = true, kernels.Declarations(string(text))
	}
	return "", nil
}
