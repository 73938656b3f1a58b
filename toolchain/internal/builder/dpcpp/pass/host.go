package pass

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// runtimeAnchors are defined by cpu_device.c, missing_adapter.c and require_device.c in
// sycl/private/dpcpp/runtime. Like an action.ImageAnchor, they are linked because host objects name them.
const runtimeAnchors = "rules_sycl_offer_cpu_device, rules_sycl_check_adapters, rules_sycl_require_device"

// Host is the verb host-pass. It compiles a source for the host, against a device pass's header and footer.
func Host(args []string) error {
	p := &pass{}
	var claims, noBodies string
	var own, direct []string
	f := p.declareForSource("host-pass", "the object")
	f.Text(&claims, "claims", "where to write what the object assumes about the rest of the program")
	f.Text(&noBodies, "no-bodies", "a header that keeps the bodies of kernels out of the object")
	f.List(&own, "own-header", "for layering_check, a file of the target itself")
	f.List(&direct, "direct-header", "for layering_check, a header of a direct dependency")
	return p.Do(f, args, func() error {
		if err := p.compileForHost(claims, noBodies); err != nil {
			return err
		}
		return p.checkLayering(own, direct)
	})
}

func (p *pass) compileForHost(claims, noBodies string) error {
	header, launched, err := kernels.ReadHeader(p.header)
	if err != nil {
		return err
	}
	if err := p.prepare(); err != nil {
		return err
	}
	if header == "" {
		p.refusal = pch.NoSYCL
		return errors.Join(p.finish(p.job(p.Output)), action.Save(claims, nil))
	}

	anchors := p.Temp("anchors.h")
	if err := action.WriteFile(anchors, fmt.Sprintf("__asm__(\".globl %s, %s\");\n", action.ImageAnchor(p.Label), runtimeAnchors)); err != nil {
		return err
	}
	var footer []string
	if footer, p.input, err = p.WithFooter(&p.Compiler, p.source, p.footer); err != nil {
		return err
	}
	job := p.job(p.Output, append(footer, "-include", anchors)...)
	// Debuggers and coverage need the bodies' lines.
	if noBodies != "" && p.NeedsBodies == "" && len(job.Only("-debug-info-kind=", "-coverage-notes-file", "-fcoverage-mapping")) == 0 {
		job, p.readable = job.IncludingFirst(noBodies), append(p.readable, noBodies)
	}
	if p.refusal == nil {
		p.readStart()
		var types []string
		for _, kernel := range launched {
			types = append(types, kernel.FunctionTypes()...)
		}
		p.refusal = cmp.Or(p.refusal, p.index.CheckIntegration(kernels.Macros(header), types))
	}
	if p.refusal == nil {
		// Beside a precompiled header, the compiler silently ignores its flag for the integration header.
		p.try(whole, p.pch, job.IncludingFirst(p.header))
	}
	if err := p.finish(p.withIntegrationHeader(job)); err != nil {
		return err
	}

	object, err := os.ReadFile(p.Output)
	if err != nil {
		return err
	}
	if err := kernels.SeparateTemplates(object, launched, kernels.Tag(p.fileID())); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(p.Output, object, 0o666), p.writeClaims(claims, launched, object, footer))
}

// withIntegrationHeader returns a job that reads it before the source. The header of a
// sycl_precompiled_header counts as the source's first line, although a flag includes it.
func (p *pass) withIntegrationHeader(job plan.Job) plan.Job {
	if i := p.namedAt(job); i >= 0 {
		return job[:i].With("-include", p.header).With(job[i:]...)
	}
	return p.WithHeader(job, p.header)
}
