// Package pch precompiles <sycl/sycl.hpp> or a header of the user's, and decides,
// source by source, whether compiling with the result means the same as compiling without.
package pch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A Request says what to precompile.
type Request struct {
	Source string // sycl/private/dpcpp/precompiled.hpp
	Named  string // the user's header that it is to include, or "" for <sycl/sycl.hpp>
	Device *Index // for the host's copy of a named header, the index of a device's

	Output, Index string
}

// The macros that tell precompiled.hpp what to include, and what to declare before that.
const (
	selector    = "__RULES_SYCL_HEADER"
	kernelNames = "__RULES_SYCL_KERNEL_NAMES"
)

func (x *Index) selecting(options plan.Job) plan.Job {
	if x.Named() == "" {
		return options
	}
	declared := x.facts[kernelNamesFact]
	if isForDevice(options) {
		declared = ""
	}
	return options.With("-iquote", ".", "-D", selector+`="`+x.Named()+`"`, "-D", kernelNames+"="+declared)
}

// Build precompiles a header with the options of a pass and writes the index. Where
// only precompiling fails, the index says so, and passes do without the header.
func Build(c *plan.Compiler, options plan.Job, r Request) error {
	x := newIndex()
	x.facts[sourceFact], x.facts[namedFact] = plan.Normalize(r.Source), r.Named
	options = options.WithoutPairs(includeFlags...)
	x.options, x.flags = numbered(significant(options)), numbered(c.Flags)
	var failure error
	if r.Named == "" {
		// These are for the passes' own files, which this action does not have.
		options = options.WithoutPairs("-I", "-iquote", "-isystem")
	} else if isForDevice(options) {
		var err error
		if failure, err = x.probe(c, options); err != nil {
			return err
		}
	} else {
		x.facts[kernelsFact], x.facts[kernelNamesFact] = r.Device.facts[kernelsFact], r.Device.facts[kernelNamesFact]
	}
	if failure == nil {
		failure = x.precompile(c, options, r.Output)
	}
	if failure != nil {
		return r.Decline(failure)
	}
	return x.write(r.Index)
}

// Decline writes an empty header, and an index that tells the passes why.
func (r Request) Decline(failure error) error {
	return errors.Join(os.WriteFile(r.Output, nil, 0o666), newIndex().Disable(r.Index, "the header was not precompiled: "+failure.Error(), false))
}

func (x *Index) precompile(c *plan.Compiler, options plan.Job, output string) error {
	// Every pass waits for this action, so the survey is made meanwhile.
	surveyed := make(chan error)
	// Without timestamps the result is the same, and valid, in every checkout.
	job := x.selecting(options).With("-emit-pch", "-w", "-fno-pch-timestamp", "-o", output, "-x", "c++", x.facts[sourceFact])
	if x.facts[kernelsFact] == "" {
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
	if _, err := strconv.Atoi(x.facts[counterFact]); err != nil || len(x.predefined) == 0 {
		return errUnrecognised
	}
	if !isForDevice(options) {
		return nil
	}
	return x.addEntries(output, s.launching)
}

// probe compiles the user's header plainly for a device, which shows its errors
// and warnings, and what it adds to the integration header and footer. A pass
// would lose those additions if it only read the header back.
func (x *Index) probe(c *plan.Compiler, options plan.Job) (failure, err error) {
	header, footer := filepath.Join(c.TempDir, "header.h"), filepath.Join(c.TempDir, "footer.h")
	err = c.Run(options.With("-fsyntax-only", "-fsycl-int-header="+header, "-fsycl-int-footer="+footer, "-include", x.Named(), "-x", "c++", os.DevNull))
	if err != nil {
		return nil, err
	}
	text, headerErr := os.ReadFile(header)
	variables, footerErr := os.ReadFile(footer)
	if err := cmp.Or(headerErr, footerErr); err != nil {
		return err, nil
	}
	if strings.Contains(string(text), `"_Z`) {
		x.facts[kernelsFact], x.facts[kernelNamesFact] = "yes", kernels.Declarations(string(text))
	}
	switch {
	case strings.Contains(string(text), "__sycl_kernel_"):
		return errors.New("it has a free function kernel, which each pass must see declared"), nil
	case strings.Contains(string(variables), "namespace"):
		return errors.New("it has a specialization constant, device global or pipe, which each pass must see declared"), nil
	}
	return nil, nil
}
