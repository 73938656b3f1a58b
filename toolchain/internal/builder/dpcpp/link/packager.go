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
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// packager is the new offload driver, which --offload-new-driver selects. clang-offload-packager
// describes device code, the compiler embeds that in a host object, and clang-linker-wrapper does all of a device link.
type packager struct {
	architecture string   // the first word of the device triple
	libraries    []string // the result of missedLibraries
}

func isPackager(job plan.Job) bool {
	return job.Runs("clang-offload-packager") || job.Runs("llvm-offload-binary")
}

func (p packager) pack(l *Linker, compile []plan.Job, bitcode, object string) error {
	bitcode, err := linkWhole(&l.Compiler, "with_libraries.bc", append([]string{bitcode}, p.libraries...), "--only-needed")
	if err != nil {
		return err
	}
	job, packed := compile[slices.IndexFunc(compile, isPackager)], l.Temp("device.out")
	_, description, _ := strings.Cut(job.Joined("--image=file="), ",triple=")
	if err := l.Run(plan.Job{job[0], "-o", packed, "--image=file=" + bitcode + ",triple=" + description}); err != nil {
		return err
	}
	return emptyObject(&l.Compiler, object, "-Xclang", "-fembed-offload-object="+packed)
}

// missedLibraries returns the device libraries of NVIDIA or AMD for a device pass. The new driver of
// icpx 2025.3 links neither, so that a kernel's assert or std::sin would be undefined.
func missedLibraries(root string, pass plan.Job) []string {
	library := filepath.Join(root, "lib", "devicelib-"+pass.Value("-triple")+".bc")
	if _, err := os.Stat(library); err != nil {
		return nil
	}
	return append([]string{library}, pass.Values("-mlink-builtin-bitcode")...)
}

func (p packager) run(l *Linker, link []plan.Job, object string) (result Result, err error) {
	job := link[len(link)-1]
	end := slices.Index(job, "-o") + 2
	if !job.Runs("clang-linker-wrapper") || end < 2 {
		return result, errUnknownLink
	}
	// The rest of the job names the host's libraries, which the tool would search for more device code.
	job = job[:end].With(object)
	if p.libraries != nil {
		job = job.Without("-sycl-device-libraries=") // pack has linked them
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
		// The log shows each command, indented or quoted.
		if !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, `"`) {
			result.Messages += line
		}
	}
	tables, _ := filepath.Glob(filepath.Join(directory, "images.o*.table"))
	if len(tables) == 1 {
		result.modules, err = merge.ReadTable(tables[0], directory)
	}
	files := strings.Split(words.Between(log, "offload-wrapper: input: ", ", output: "), ",")
	if failure != nil || err != nil || len(files) != len(result.modules) {
		return result, cmp.Or(failure, err, errUnknownLink)
	}

	result.Images = &merge.Images{Flags: []string{"-kind=sycl", "-target=" + p.architecture}}
	options := words.Between(log, "offload-wrapper: compile-opts: ", "\n")
	compileOptions, linkOptions, _ := strings.Cut(options, ", link-opts: ")
	result.Images.Flags = append(result.Images.Flags, "-compile-opts="+strings.TrimPrefix(compileOptions, "="), "-link-opts="+strings.TrimPrefix(linkOptions, "="))
	result.Images.Modules = slices.Clone(result.modules)
	for i := 0; i < len(files) && err == nil; i++ {
		result.Images.Modules[i].Code, err = os.ReadFile(filepath.Join(directory, filepath.Base(files[i])))
	}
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
