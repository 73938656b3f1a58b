// Package pass compiles one source for one device target or for the host, and precompiles headers for that.
//
// A device pass comes first. It writes LLVM bitcode, which package link turns into images, and the
// integration header and footer, against which the host pass then compiles the same source.
package pass

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A pass holds the command line and the state of one run of Device, Host or Precompile.
type pass struct {
	action.Action
	*plan.Pass

	source        string
	target        string // the name of the device target, or "" for the host
	deviceHeaders string
	inputs
	offer

	header, footer string
	targetMacros   string
	sourceFlags    string
	report         string

	input   string // the file to compile: the source, or a copy with the footer
	index   *pch.Index
	through []string // the user's headers that lead to SYCL, for the report
	outcome
}

// declare returns the flags that all three verbs take.
func (p *pass) declare(verb, output string) action.Flags {
	f := p.Declare(verb, output)
	f.Text(&p.source, "source", "the file to compile")
	f.Text(&p.target, "target", "the name of the device target; none for the host")
	f.Text(&p.deviceHeaders, "device-headers", "a directory that a device pass searches before the system's")
	f.Text(&p.pchIndex, "pch-index", "the file that says what the precompiled header depends on")
	f.Text(&p.named, "named", "the user's header, if that is what is precompiled")
	f.List(&p.declared, "declared", "a header that the source may include")
	f.List(&p.readable, "readable", "another input that it may include")
	f.List(&p.toolchainDirs, "toolchain-dir", "a directory of the C++ toolchain's headers")
	return f
}

// declareForSource adds those of Device and Host.
func (p *pass) declareForSource(verb, output string) action.Flags {
	f := p.declare(verb, output)
	f.Text(&p.header, "header", "the integration header")
	f.Text(&p.footer, "footer", "the integration footer")
	f.Text(&p.targetMacros, "target-macros", "what the verb target-macros wrote")
	f.Text(&p.sourceFlags, "source-flags", "a file of more compiler flags, each ended by a zero byte")
	f.Text(&p.unused, "unused", "where to list the inputs that the pass did not read")
	f.Text(&p.report, "report", "where to say how the pass went")
	p.offer.declare(f)
	return f
}

// askDriver takes the pass from the driver's plan for a source.
func (p *pass) askDriver(source string) (err error) {
	if err := p.Unusable(); err != nil {
		return err
	}
	if p.sourceFlags != "" {
		text, err := os.ReadFile(p.sourceFlags)
		if err != nil {
			return err
		}
		p.Flags = plan.WithSourceFlags(p.Flags, strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 }))
	}
	if p.Pass, err = p.PlanPass(source, p.Output, p.target != ""); err != nil {
		return fmt.Errorf("cannot compile %s with the flags in its copts, cxxopts, vendors' copts and --per_file_copt: %w", p.Label, err)
	}
	if p.deviceHeaders != "" {
		p.Options = p.Options.WithDeviceHeaders(p.deviceHeaders)
	}
	p.input, p.outcome.header = source, none
	return nil
}

// fileID is the same in all passes of a source, in every configuration and checkout, and differs between sources.
func (p *pass) fileID() uint64 {
	source := p.source
	if rest, generated := strings.CutPrefix(source, "bazel-out/"); generated {
		_, source, _ = strings.Cut(rest, "/")
	}
	return action.Hash(p.Label + "\x00" + source)
}

// job returns the command line that compiles the source to output and lists the files that it reads.
func (p *pass) job(output string, flags ...string) plan.Job {
	return p.Options.With(flags...).WithDepfile(p.depfile(output)).
		With(fmt.Sprintf("-fsycl-unique-prefix=uid%016x", p.fileID()), p.Emit, "-o", output, "-x", "c++", p.input)
}

func (p *pass) depfile(output string) string {
	return p.Temp(filepath.Base(output) + ".deps")
}

// unoptimized compiles the source once more, to a temporary file in which nothing has been inlined.
func (p *pass) unoptimized(adjust func(plan.Job) plan.Job) (code []byte, err error) {
	path := p.Temp("unoptimized")
	if messages, err := p.Capture(adjust(p.job(path, "-disable-llvm-passes", "-w").Without("-debug-info-kind="))); err != nil {
		return nil, errors.New(pch.FirstError(messages))
	}
	return os.ReadFile(path)
}
