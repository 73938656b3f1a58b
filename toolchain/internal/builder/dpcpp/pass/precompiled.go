package pass

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// An offer is the precompiled header that the rules give a pass. The pass uses it only if that changes nothing.
type offer struct {
	pch, pchIndex, pchSource string
	named, namedBy           string
	noHeader, remedy, noLean string
	checkedBy                string
}

func (o *offer) declare(f action.Flags) {
	f.Text(&o.pch, "pch", "the precompiled header to try")
	f.Text(&o.pchSource, "pch-source", "the file that it was made from")
	f.Text(&o.namedBy, "named-by", "the label of its sycl_precompiled_header")
	f.Text(&o.noHeader, "no-header", "why the pass is offered none")
	f.Text(&o.remedy, "remedy", "what would give it one")
	f.Text(&o.noLean, "no-lean", "why it must not use a lean copy")
	f.Text(&o.checkedBy, "checked-by", "another target, whose pass checks the source's whole call graph")
}

// prepare plans a pass over a source. It leaves the pass with an index, or with a refusal if its flags rule the header out.
func (p *pass) prepare() error {
	if err := p.askDriver(p.source); err != nil {
		return err
	}
	if err := p.addTargetMacros(); err != nil || p.refusal != nil {
		return err
	}
	if p.pch == "" {
		p.refusal = &pch.Refusal{Reason: p.noHeader, Remedy: p.remedy}
		return nil
	}
	index, err := pch.ReadIndex(p.pchIndex)
	if err != nil {
		return err
	}
	if p.refusal = index.Failure(); p.refusal != nil {
		return nil
	}
	p.refusal = index.CheckFlags(&p.Compiler, p.Options)
	if p.named != "" {
		if p.refusal == nil {
			p.refusal = index.CheckSetup(&p.Compiler, p.Options)
		}
		if p.refusal != nil {
			return fmt.Errorf("%s cannot use its precompiled_header %s: %s. Compile the header and the source with the same flags, features and macros",
				p.Label, p.namedBy, p.refusal.Reason)
		}
		if slices.Index(p.Options.Values("-include", "-imacros"), p.named) != 0 {
			p.refusal = &pch.Refusal{Reason: "the command line includes another file before the header"}
		}
	}
	if p.refusal != nil {
		return nil
	}
	p.index, p.readable = index, append(p.readable, p.pch, p.pchSource)
	return index.WriteSupplement(&p.Compiler)
}

// readStart judges what the source has before the precompiled header's text.
func (p *pass) readStart() (*pch.Start, error) {
	if p.index != nil && p.named != "" {
		if p.target == "" {
			return &pch.Start{}, nil
		}
		return &pch.Start{Rest: p.index.ReadRest(&p.Compiler, p.withoutNamed(p.Options), p.source)}, nil
	}
	start, err := pch.ReadStart(&p.Compiler, p.Options, p.source, p.index)
	if err == nil && (p.refusal == nil || start.NoDeviceCode) {
		p.refusal = start.Refusal
	} else if err == nil && start.Refusal != nil {
		p.refusal.Through = start.Refusal.Through
	}
	return start, err
}

// namedAt returns the place of the flag by which a plain pass reads the user's header, or -1.
func (p *pass) namedAt(job plan.Job) int {
	for i := range len(job) - 1 {
		if job[i] == "-include" && job[i+1] == p.named {
			return i
		}
	}
	return -1
}

func (p *pass) withoutNamed(job plan.Job) plan.Job {
	if i := p.namedAt(job); i >= 0 {
		return slices.Concat(job[:i], job[i+2:])
	}
	return job
}

// loading returns a job that reads the precompiled header at path.
func (p *pass) loading(path string, job plan.Job) plan.Job {
	return pch.Loading(&p.Compiler, p.withoutNamed(job), path)
}

// loadingUsed returns a job that reads the precompiled header that has served the pass, if one has.
func (p *pass) loadingUsed(job plan.Job) plan.Job {
	if p.used == "" {
		return job
	}
	return p.loading(p.used, job)
}

// tryLeanOrWhole compiles for a device with a lean header if that is safe, and else with the whole one.
func (p *pass) tryLeanOrWhole(job plan.Job, rest *pch.Rest) error {
	needsCheck, notLean := p.index.CheckLean(rest, p.checkedBy != "", strings.HasPrefix(p.Options.Value("-triple"), "spir64"))
	if p.noLean != "" {
		notLean = &pch.Refusal{Reason: p.noLean}
	}
	if p.refusal = notLean; notLean != nil {
		p.try(whole, p.pch, job)
		return nil
	}
	copied := p.Temp("lean.pch")
	if err := p.index.WriteLean(p.pch, copied); err != nil {
		return err
	}
	verdict := make(chan *pch.Refusal, 1)
	if needsCheck {
		go func() { verdict <- p.checkCalls(copied, rest) }()
	} else {
		verdict <- nil
	}
	p.try(lean, copied, job)
	if doubt := <-verdict; doubt != nil && p.used != "" {
		p.outcome = outcome{header: none, repeated: true, refusal: doubt}
		p.try(whole, p.pch, job)
	}
	return nil
}

// checkCalls compiles the source once more, since optimizing hides calls and
// the compiler cannot take up a device pass from unoptimized bitcode.
func (p *pass) checkCalls(header string, rest *pch.Rest) *pch.Refusal {
	code, err := p.unoptimized(func(job plan.Job) plan.Job { return p.loading(header, job) })
	if err != nil {
		return &pch.Refusal{Reason: "the check of the bitcode failed: " + err.Error()}
	}
	return p.index.CheckCalls(code, rest)
}

// try runs a job with a precompiled header. A failure is left for the plain
// pass to repeat, so that errors are always the plain compiler's.
func (p *pass) try(kind, header string, job plan.Job) {
	messages, err := p.Capture(p.loading(header, job))
	if err != nil {
		p.repeated, p.refusal = true, &pch.Refusal{Reason: "a first attempt with the header failed: " + pch.FirstError(messages)}
		return
	}
	p.outcome.header, p.used, p.messages = kind, header, messages
}

// finish runs the plain job unless a header has served, and says what the pass read and how it went.
func (p *pass) finish(plain plan.Job) error {
	var read []string
	if p.used != "" {
		os.Stderr.WriteString(p.messages)
		read = append(p.index.Files(), p.pch)
	} else if err := p.Run(plain); err != nil {
		return err
	}
	opened, err := plan.ReadDepfile(p.depfile(p.Output))
	if err != nil {
		return err
	}
	if err := p.listUnused(append(read, opened...)); err != nil {
		return err
	}
	return p.writeReport()
}
