package link

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// bundler is the old offload driver. clang-offload-bundler puts device code into sections
// of a host object, and the plan of a device link has a job for each step. An object of ours holds one
// target's code, so the bundler never has to tell architectures apart, which some releases cannot.
type bundler struct{}

func (bundler) pack(l *Linker, compile []plan.Job, bitcode, object string) error {
	job, host := compile[len(compile)-1], l.Temp("host.o")
	if !job.Runs("clang-offload-bundler") || strings.Count(job.Joined("-targets="), ",") != 1 {
		return errUnknownLink
	}
	if err := emptyObject(&l.Compiler, host); err != nil {
		return err
	}
	return l.Run(job.Without("-input=", "-output=").With("-input="+bitcode, "-input="+host, "-output="+object))
}

func (bundler) run(l *Linker, link []plan.Job, _ string) (result Result, err error) {
	for _, job := range link {
		if job.Runs("clang-offload-wrapper") {
			modules, err := merge.ReadTable(job[len(job)-1], "")
			flags := job[1:len(job)-1].WithoutPairs("-o", "-host").Without("-o=", "-host=", "-batch")
			result.Images = &merge.Images{Flags: flags, Modules: modules}
			return result, err
		}
		messages, err := l.Capture(forNewFatbinary(job))
		if result.Messages += messages; err != nil {
			return result, err
		}
		if job.Runs("sycl-post-link") {
			// The name of an Intel GPU and a comma may come before the file. A later job reports a table that is broken.
			table := job.Value("-o")
			result.modules, _ = merge.ReadTable(table[max(strings.Index(table, ",/"), -1)+1:], "")
		}
	}
	return result, errUnknownLink
}

// forNewFatbinary gives CUDA's fatbinary --image3 in place of --image, which CUDA 12.9 warns of and 13.0 rejects.
func forNewFatbinary(job plan.Job) plan.Job {
	job = slices.Clone(job)
	for i, arg := range job {
		if rest, ok := strings.CutPrefix(arg, "--image=profile=compute_"); ok {
			job[i] = "--image3=kind=ptx,sm=" + rest
		} else if rest, ok := strings.CutPrefix(arg, "--image=profile=sm_"); ok {
			job[i] = "--image3=kind=elf,sm=" + rest
		}
	}
	return job
}
