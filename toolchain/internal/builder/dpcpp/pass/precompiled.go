package pass

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// An offer is the precompiled header that the rules give a pass. The pass uses it only if that changes nothing.
type offer struct {
	pch, pchIndex, pchSource string
	named, namedBy           string
	noHeader, remedy, noLean string
}

func (o *offer) declare(f action.Flags) {
	f.Text(&o.pch, "pch", "the precompiled header to try")
	f.Text(&o.pchSource, "pch-source", "the file that it was made from")
	f.Text(&o.namedBy, "named-by", "the label of its sycl_precompiled_header")
	f.Text(&o.noHeader, "no-header", "why the pass is offered none")
	f.Text(&o.remedy, "remedy", "what would give it one")
	f.Text(&o.noLean, "no-lean", "why it must have the whole header, and not the lean one")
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
	index := &pch.Index{}
	if err := action.Load(p.pchIndex, index); err != nil || index.Failure != "" {
		p.refusal = &pch.Refusal{Reason: index.Failure}
		return err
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
func (p *pass) readStart() {
	if p.index != nil && p.named != "" {
		return // nothing comes before it
	}
	through, refusal := pch.ReadStart(&p.Compiler, p.Options, p.source, p.depfile(p.Output), p.index)
	if p.through = through; p.refusal == nil || refusal == pch.NoSYCL {
		p.refusal = refusal
	}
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

// loading returns a job that reads the precompiled header at path, in place of the user's header.
func (p *pass) loading(path string, job plan.Job) plan.Job {
	if i := p.namedAt(job); i >= 0 {
		job = slices.Concat(job[:i], job[i+2:])
	}
	return pch.Loading(&p.Compiler, job, path)
}

// loadingUsed returns a job that reads the precompiled header that has served the pass, if one has.
func (p *pass) loadingUsed(job plan.Job) plan.Job {
	if p.used == "" {
		return job
	}
	return p.loading(p.used, job)
}

// tryLeanOrWhole compiles for a device with the lean header, and again with the whole one if that leaves a doubt.
func (p *pass) tryLeanOrWhole(job plan.Job) error {
	if reason := cmp.Or(p.index.NoLean, p.noLean); reason != "" {
		p.refusal = &pch.Refusal{Reason: reason}
	} else {
		if p.try(lean, p.pch, job); p.used == "" {
			return nil
		}
		code, codeErr := os.ReadFile(p.Output)
		read, err := p.filesRead()
		doubt := pch.CheckLean(&p.Compiler, code, read)
		if err := cmp.Or(codeErr, err); err != nil || doubt == nil {
			return err
		}
		p.outcome = outcome{header: none, repeated: true, refusal: doubt}
	}
	header := p.pch
	if p.index.NoLean == "" {
		header = p.Temp("whole.pch")
		if err := p.index.WriteWhole(p.pch, header); err != nil {
			return err
		}
	}
	p.try(whole, header, job)
	return nil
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
	if p.used != "" {
		os.Stderr.WriteString(p.messages)
	} else if err := p.Run(plain); err != nil {
		return err
	}
	return p.describe()
}

// describe writes the list of unused inputs and the report.
func (p *pass) describe() error {
	read, err := p.filesRead()
	return cmp.Or(err, p.listUnused(read), p.writeReport(read))
}

// filesRead lists the files that the last job read, itself or through a precompiled header.
func (p *pass) filesRead() ([]string, error) {
	read, err := plan.ReadDepfile(p.depfile(p.Output))
	if p.used != "" {
		read = append(p.index.Files(), read...)
	}
	return read, err
}
