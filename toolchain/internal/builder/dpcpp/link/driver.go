package link

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// A Result is what the compiler's own device link made. The last two fields are set also when it fails.
type Result struct {
	Images   *merge.Images
	modules  []merge.Module // the bitcode of each image, with the device libraries linked
	Messages string
}

// An offloadDriver is a way in which DPC++ carries device code in a host object and links it.
type offloadDriver interface {
	// pack writes an object that holds bitcode, given the jobs that would have compiled it.
	pack(l *Linker, compile []plan.Job, bitcode, object string) error
	// run runs the jobs of -fsycl-link for an object, up to the point where they would wrap the images.
	run(l *Linker, link []plan.Job, object string) (Result, error)
}

var errUnknownLink = errors.New("the compiler links device code in a way that rules_sycl does not know; please report that, with the version of the compiler")

// offloadDriver asks the compiler which of its drivers it uses with these flags.
func (l *Linker) offloadDriver() (offloadDriver, []plan.Job, error) {
	jobs, messages, err := l.Jobs("-c", "-x", "c++", os.DevNull, "-o", l.Temp("unused.o"))
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("%s%w", messages, err)
	case slices.ContainsFunc(jobs, isPackager):
		architecture, _, _ := strings.Cut(jobs[0].Value("-triple"), "-")
		return packager{architecture, missedLibraries(l.Root, jobs[0])}, jobs, nil
	}
	return bundler{}, jobs, nil
}

// LinkStockObject makes the images of an object that the stock compiler has written.
func (l *Linker) LinkStockObject(object string) (Result, error) {
	driver, _, err := l.offloadDriver()
	if err != nil {
		return Result{}, err
	}
	return l.linkObject(driver, object)
}

// linkBitcode packs bitcode into an object as the stock compiler would, and makes its images.
func (l *Linker) linkBitcode(bitcode string) (Result, error) {
	object := l.Temp("device.o")
	driver, compile, err := l.offloadDriver()
	if err == nil {
		err = driver.pack(l, compile, bitcode, object)
	}
	if err != nil {
		return Result{}, err
	}
	return l.linkObject(driver, object)
}

func (l *Linker) linkObject(driver offloadDriver, object string) (Result, error) {
	path := cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin")
	for _, dir := range append(l.ToolDirs, filepath.Join(l.Root, "bin")) {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return Result{}, err
		}
		path = absolute + ":" + path
	}
	l.Env = []string{"PATH=" + path}
	// The memory estimate in sycl/private/dpcpp/actions/builder.bzl allows for four tools at once.
	jobs, messages, err := l.Jobs("-fsycl-link", "-fsycl-max-parallel-link-jobs=4", "-Wno-override-module", "-o", l.Temp("images.o"), object)
	if err != nil {
		return Result{}, fmt.Errorf("%s%w", messages, err)
	}
	return driver.run(l, jobs, object)
}

// emptyObject makes a host object without code. The flags go to the compiler's front end.
func emptyObject(c *plan.Compiler, object string, flags ...string) error {
	if err := action.WriteFile(c.Temp("empty.c"), "__asm__(\".text; .byte 0\");\n"); err != nil {
		return err
	}
	return c.Assemble("c", c.Temp("empty.c"), object, flags...)
}
