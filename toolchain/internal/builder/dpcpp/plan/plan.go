package plan

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// Jobs asks the driver which jobs it would run, given its flags and more. The
// jobs are ready to run. The driver's diagnostics are returned also when it fails.
func (c *Compiler) Jobs(more ...string) (jobs []Job, messages string, err error) {
	text, failure := c.Capture(c.Driver("-###").With(more...))
	if jobs, messages, err = parsePlan(text); failure != nil {
		return nil, messages, failure
	} else if err != nil {
		return nil, messages, err
	}
	temp, err := c.absoluteTempDir()
	if err != nil {
		return nil, messages, err
	}
	for _, job := range jobs {
		for i, arg := range job {
			if strings.Contains(arg, "libspirv") && strings.HasSuffix(arg, ".bc") && !strings.HasPrefix(arg, "-") {
				job[i] = c.locateBuiltins(arg)
			}
			// The driver has removed the directory that it chose for temporary files.
			if _, name, found := strings.Cut(arg, temp+"/"); found && strings.Contains(name, "/") {
				directory, _, _ := strings.Cut(name, "/")
				if err := os.MkdirAll(filepath.Join(temp, directory), 0o777); err != nil {
					return nil, messages, err
				}
			}
		}
	}
	return jobs, messages, nil
}

// locateBuiltins corrects the path of libspirv: under -### the driver names the
// first place where it would look, whether or not the file is there.
func (c *Compiler) locateBuiltins(planned string) string {
	name := filepath.Base(planned)
	for _, path := range []string{planned, filepath.Join(c.Root, "lib/clc", name), filepath.Join(c.Root, "share/clc", name)} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return planned
}

// parsePlan separates the jobs in -### output from the driver's diagnostics.
func parsePlan(text string) (jobs []Job, messages string, err error) {
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var job Job
			if job, text, err = words.SplitLine(text); err != nil {
				return nil, messages, err
			}
			jobs = append(jobs, job)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if strings.Contains(line, "error: ") || strings.Contains(line, "warning: ") {
			messages += line + "\n"
		}
	}
	return jobs, messages, nil
}
