package pass

import (
	"bytes"
	"errors"
	"os"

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
	return p.Do(f, args, func() (err error) {
		request := pch.Request{Source: p.source, Named: p.named, Output: p.Output, Index: p.pchIndex}
		if err := p.askDriver(os.DevNull); err != nil {
			// The passes have the same flags, and report this for the user's target.
			return request.Decline(err)
		}
		if deviceIndex != "" {
			if request.Device, err = pch.ReadIndex(deviceIndex); err != nil {
				return err
			}
		}
		if err := pch.Build(&p.Compiler, p.Options, request); err != nil || fixture == "" {
			return err
		}
		return p.checkOn(fixture)
	})
}

// checkOn turns off each kind of header with which a device pass over a source gives other results than without.
func (p *pass) checkOn(source string) error {
	index, err := pch.ReadIndex(p.pchIndex)
	if err != nil || index.Failure() != nil {
		return err
	}
	copied := p.Temp("lean.pch")
	if err := errors.Join(index.WriteSupplement(&p.Compiler), index.WriteLean(p.Output, copied)); err != nil {
		return err
	}
	p.input = source
	plain := p.resultsWith("")
	for _, header := range []string{p.Output, copied} {
		if plain == nil || !bytes.Equal(plain, p.resultsWith(header)) {
			kind := map[string]string{p.Output: "a precompiled header", copied: "a lean header"}[header]
			return index.Disable(p.pchIndex, "the compiler check could not show that "+kind+" leaves this compiler's device code unchanged", header == copied)
		}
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
