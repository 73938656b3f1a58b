package link

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// packager is the new offload driver, which --offload-new-driver selects. clang-offload-packager
// describes device code, the compiler embeds that in a host object, and clang-linker-wrapper does all of a device link.
type packager struct {
	architecture string // the first word of the device triple
}

func isPackager(job plan.Job) bool {
	return job.Runs("clang-offload-packager") || job.Runs("llvm-offload-binary")
}

func (p packager) pack(l *Linker, compile []plan.Job, bitcode, object string) error {
	if err := emptyObject(&l.Compiler, object); err != nil {
		return err
	}
	libraries, err := p.missedLibraries(l, compile, object)
	if err != nil {
		return err
	}
	if bitcode, err = linkNeeded(&l.Compiler, "with_libraries.bc", bitcode, libraries...); err != nil {
		return err
	}
	job, packed := compile[slices.IndexFunc(compile, isPackager)], l.Temp("device.out")
	_, description, _ := strings.Cut(job.Joined("--image=file="), ",triple=")
	if err := l.Run(plan.Job{job[0], "-o", packed, "--image=file=" + bitcode + ",triple=" + description}); err != nil {
		return err
	}
	return emptyObject(&l.Compiler, object, "-Xclang", "-fembed-offload-object="+packed)
}

// missedLibraries returns the device libraries of NVIDIA and AMD. The plan names them as bare
// bitcode, which the linker of icpx 2025.3 passes over, so that a kernel's assert or std::sin would be undefined.
func (packager) missedLibraries(l *Linker, compile []plan.Job, object string) ([]string, error) {
	jobs, err := l.planLink(object)
	if err != nil {
		return nil, err
	}
	var libraries []string
	job := jobs[len(jobs)-1]
	for name := range strings.SplitSeq(job.Joined("-sycl-device-libraries="), ",") {
		if strings.HasPrefix(name, "devicelib-") && filepath.Ext(name) == ".bc" {
			libraries = append(libraries, filepath.Join(job.Joined("-sycl-device-library-location="), name))
		}
	}
	if libraries != nil {
		libraries = append(libraries, compile[0].Values("-mlink-builtin-bitcode")...)
	}
	return libraries, nil
}

func (p packager) run(l *Linker, link []plan.Job) (result Result, err error) {
	job := link[len(link)-1]
	if !job.Runs("clang-linker-wrapper") {
		return result, errUnknownLink
	}
	if rocm := plan.Job(l.Flags).Joined("--rocm-device-lib-path="); rocm != "" {
		job = job.With("--device-compiler=amdgcn-amd-amdhsa=--rocm-device-lib-path=" + rocm) // the driver forgets it
	}
	// The images are among the temporary files, which the tool saves where it runs, and its log says which they are.
	directory, err := mirrorOfWorkingDirectory(l.TempDir)
	if err != nil {
		return result, err
	}
	cmd, err := l.Command(job.With("--save-temps", "--wrapper-verbose"))
	if err != nil {
		return result, err
	}
	cmd.Dir = directory
	output, failure := cmd.CombinedOutput()
	log := string(output)
	for line := range strings.Lines(log) {
		if !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "cp ") {
			result.messages += line
		}
	}
	tables, _ := filepath.Glob(filepath.Join(directory, "images.o*.table"))
	if len(tables) == 1 {
		result.modules = splitModules(tables[0], directory)
	}
	if failure != nil || len(tables) != 1 {
		return result, cmp.Or(failure, errUnknownLink)
	}

	rows, err := merge.ReadRows(tables[0], directory)
	files := strings.Split(between(log, "offload-wrapper: input: ", ", output: "), ",")
	if err != nil || len(files) != len(rows) {
		return result, cmp.Or(err, errUnknownLink)
	}
	for i, file := range files {
		rows[i][0] = filepath.Join(directory, filepath.Base(file))
	}
	result.Images = &merge.Images{Flags: []string{"-kind=sycl", "-target=" + p.architecture}}
	options := between(log, "offload-wrapper: compile-opts: ", "\n")
	compileOptions, linkOptions, _ := strings.Cut(options, ", link-opts: ")
	result.Images.Flags = append(result.Images.Flags, "-compile-opts="+strings.TrimPrefix(compileOptions, "="), "-link-opts="+strings.TrimPrefix(linkOptions, "="))
	result.Images.Modules, err = merge.ReadModules(rows)
	return result, err
}

// mirrorOfWorkingDirectory makes a directory inside another, from which relative paths lead where they do from here.
func mirrorOfWorkingDirectory(inside string) (string, error) {
	directory, err := os.MkdirTemp(inside, "link")
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(".")
	for _, entry := range entries {
		absolute, failure := filepath.Abs(entry.Name())
		err = errors.Join(err, failure, os.Symlink(absolute, filepath.Join(directory, entry.Name())))
	}
	return directory, err
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
