package link

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

type wrapper struct {
	action.Action
	inputs, headers, sources, claimed, imageKinds, members []string
	claims                                                 string
}

// Wrap is the verb wrap. It writes the one object that registers a library's images for all targets.
func Wrap(args []string) error {
	w := &wrapper{}
	f := w.Declare("wrap", "the object")
	f.List(&w.inputs, "input", "the directory of a device link, named after its target")
	f.List(&w.sources, "source", "a source whose kernels to compare between targets")
	f.List(&w.headers, "header", "the integration header of each such source, target by target")
	f.List(&w.claimed, "claimed", "the claims of a source")
	f.List(&w.imageKinds, "image-kind", "a kind of image that the library has, as the runtime tells them apart")
	f.List(&w.members, "member", "the label of another library whose device code is in the images")
	f.Text(&w.claims, "claims", "where to write the archive that states all claims")
	return w.Do(f, args, w.wrap)
}

func (w *wrapper) wrap() error {
	if err := w.compareKernels(); err != nil {
		return err
	}
	var targets []*merge.Images
	for _, dir := range w.inputs {
		w.claimed = append(w.claimed, filepath.Join(dir, claimsFile))
		images, err := merge.Load(dir)
		if err != nil {
			return err
		}
		if images != nil {
			images.Target = strings.TrimSuffix(filepath.Base(dir), filepath.Ext(dir))
			targets = append(targets, images)
		}
	}
	merged, err := merge.Targets(targets)
	if err != nil {
		return fmt.Errorf("%s: %w", w.Label, err)
	}
	if err := w.stateClaims(); err != nil {
		return err
	}
	object := w.Temp("images.o")
	if err := w.registerImages(merged, object); err != nil {
		return err
	}
	return w.defineAnchors(object, merged)
}

func (w *wrapper) registerImages(targets []*merge.Images, object string) error {
	if len(targets) == 0 {
		return emptyObject(&w.Compiler, object)
	}
	bitcode := w.Temp("images.bc")
	job := plan.Job{w.Tool("clang-offload-wrapper"), "-host=x86_64-unknown-linux-gnu", "-batch", "-o=" + bitcode}.With(plan.Job(w.Flags).Only("--offload-compress")...)
	for i, images := range targets {
		table, err := merge.WriteTable(w.Temp(fmt.Sprint(i)), images.Modules)
		if err != nil {
			return err
		}
		// The wrapper carries options over from one table to the next.
		job = job.With(images.Flags[:2]...).With("-compile-opts=", "-link-opts=").With(images.Flags[2:]...).With(table)
	}
	if err := w.Run(job); err != nil {
		return err
	}
	return w.Assemble("ir", bitcode, object)
}

// compareKernels checks each target's integration headers against those of the
// first, which the host passes used. They come target by target, in the order
// of the sources that are given.
func (w *wrapper) compareKernels() error {
	headers := make([][]kernels.Kernel, len(w.headers))
	for i, path := range w.headers {
		var err error
		if _, headers[i], err = kernels.ReadHeader(path); err != nil {
			return err
		}
		if source := i % len(w.sources); source != i {
			target, _, _ := strings.Cut(filepath.Base(path), ".header")
			if err := kernels.Compare(headers[source], headers[i], w.sources[source], target); err != nil {
				return err
			}
		}
	}
	return nil
}

// defineAnchors copies an image object to the action's output, adding the symbol of each library in it.
// It also tells missing_adapter.c of NVIDIA's and AMD's code among the targets.
func (w *wrapper) defineAnchors(object string, targets []*merge.Images) error {
	job := plan.Job{w.Tool("llvm-objcopy")}
	for _, library := range append(w.members, w.Label) {
		job = append(job, "--add-symbol", action.ImageAnchor(library)+"=.text:0,global,hidden")
	}
	for _, triple := range []string{"nvptx64", "amdgcn"} {
		if slices.ContainsFunc(targets, func(images *merge.Images) bool { return slices.Contains(images.Flags, "-target="+triple) }) {
			job = append(job, "--add-symbol", "rules_sycl_holds_"+triple+"=.text:0,weak,hidden")
		}
	}
	return w.Run(job.With(object, w.Output))
}
