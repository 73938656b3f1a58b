package pass

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// Precompile is the verb precompile. It writes a precompiled header for one kind of pass, and its index.
func Precompile(args []string) error {
	p := &pass{}
	var deviceIndex, fixture string
	f := p.declare("precompile", "the precompiled header")
	f.Text(&deviceIndex, "device-index", "for the host's copy of a user's header, the index of a device's")
	f.Text(&fixture, "fixture", "a source on which to check that the header changes no device code")
	return p.Do(f, args, func() error {
		device, index := &pch.Index{}, &pch.Index{}
		err := action.Load(deviceIndex, device)
		if failure := p.askDriver(os.DevNull); failure != nil {
			index = pch.Failed(failure.Error()) // the passes have the same flags, and report this for the user's target
		} else if err == nil {
			index, err = pch.Build(&p.Compiler, p.Options, p.source, p.named, device, p.Output)
		}
		if err == nil && index.Failure != "" {
			err = action.WriteFile(p.Output, "")
		} else if err == nil && fixture != "" {
			err = p.checkOn(fixture, index)
		}
		return errors.Join(err, action.Save(p.pchIndex, index))
	})
}

// checkOn turns off each kind of header with which a device pass over a source gives other results than without.
func (p *pass) checkOn(source string, index *pch.Index) error {
	const reason = "the compiler check could not show that a %s header leaves this compiler's device code unchanged"
	wholeHeader := p.Temp("whole.pch")
	if err := errors.Join(index.WriteSupplement(&p.Compiler), index.WriteWhole(p.Output, wholeHeader)); err != nil {
		return err
	}
	p.input = source
	if plain := p.resultsWith(""); plain == nil || !bytes.Equal(plain, p.resultsWith(wholeHeader)) {
		index.Failure = fmt.Sprintf(reason, "precompiled")
	} else if !bytes.Equal(plain, p.resultsWith(p.Output)) {
		index.NoLean = fmt.Sprintf(reason, "lean")
		return os.Rename(wholeHeader, p.Output)
	}
	return nil
}

// resultsWith returns all that a device pass writes with a precompiled header or with none, or nil if it fails.
func (p *pass) resultsWith(header string) (results []byte) {
	files := []string{p.Temp("fixture.bc"), p.Temp("fixture.header"), p.Temp("fixture.footer")}
	p.used = header
	// Debug information numbers types in the order in which they are read.
	job := p.job(files[0], "-w", plan.HeaderFlag+files[1], plan.FooterFlag+files[2]).Without("-debug-info-kind=")
	if _, err := p.Capture(p.loadingUsed(job)); err != nil {
		return nil
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil
		}
		results = append(results, content...)
	}
	return results
}
