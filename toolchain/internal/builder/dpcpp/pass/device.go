package pass

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// Device is the verb device-pass. It compiles a source to bitcode for one target, and writes
// the integration header and footer. All three are empty if the source has no device code.
func Device(args []string) error {
	p := &pass{}
	return p.Do(p.declareForSource("device-pass", "the bitcode"), args, p.compileForDevice)
}

func (p *pass) compileForDevice() error {
	if err := errors.Join(action.WriteFile(p.Output, ""), action.WriteFile(p.header, ""), action.WriteFile(p.footer, "")); err != nil {
		return err
	}
	if err := p.prepare(); err != nil {
		return err
	}
	if p.readStart(); p.refusal == pch.NoSYCL {
		return p.describe()
	}
	job := p.job(p.Output, plan.HeaderFlag+p.header, plan.FooterFlag+p.footer)
	if p.refusal == nil {
		if err := p.tryLeanOrWhole(job); err != nil {
			return err
		}
	}
	if err := p.finish(job); err != nil {
		return err
	}
	return errors.Join(p.renameLocalKernels(), p.silenceFooter())
}

// silenceFooter keeps the C++ toolchain's -Wall from finding fault with the compiler's own text.
func (p *pass) silenceFooter() error {
	footer, err := os.ReadFile(p.footer)
	if err != nil {
		return err
	}
	return action.WriteFile(p.footer, "#pragma clang diagnostic ignored \"-Weverything\"\n"+string(footer))
}

// renameLocalKernels rewrites the bitcode and the integration header, having checked that they agree.
func (p *pass) renameLocalKernels() error {
	header, listed, err := kernels.ReadHeader(p.header)
	if err != nil {
		return err
	}
	code, err := os.ReadFile(p.Output)
	if err != nil {
		return err
	}
	symbols, err := bitcode.Read(code)
	if err != nil {
		return fmt.Errorf("the device code of %s: %w", p.source, err)
	}
	if hasKernels := slices.ContainsFunc(symbols, func(s bitcode.Symbol) bool { return s.Kernel }); hasKernels != (len(listed) > 0) {
		return fmt.Errorf("%s: %w", p.source, kernels.ErrUnknownHeader)
	}
	local, err := kernels.FileLocal(listed, func() ([]byte, error) { return p.unoptimized(p.loadingUsed) })
	if err != nil {
		return err
	}
	if code, header = kernels.Rename(code, header, local, kernels.Tag(p.fileID())); header == "" {
		// The compiler writes none without kernels, but the host pass still needs the footer.
		header = "// No kernels.\n"
	}
	return errors.Join(os.WriteFile(p.Output, code, 0o666), action.WriteFile(p.header, header))
}
