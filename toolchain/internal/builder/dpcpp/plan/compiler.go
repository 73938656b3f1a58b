// Package plan asks the DPC++ driver what it would do, and runs parts of that.
//
// The driver is the program that users call, such as icpx. Given -###, it prints
// its plan: the jobs that it would run. A job that compiles a source is a pass;
// there is one for the host and one for each device target. The builder never
// composes such a job itself. It takes the driver's, and changes.go lists what it changes.
package plan

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
)

// workingDirectory names the execution root in the same way in every sandbox
// and on every worker. LLVM prefers $PWD when it makes a path absolute, as it
// does for the files of a precompiled header.
const workingDirectory = "/proc/self/cwd"

// Above this many bytes, arguments go through a response file.
const commandLineLimit = 64 << 10

// A Compiler is a driver with the flags of one action.
type Compiler struct {
	Path    string
	Root    string // the directory that holds its bin, include and lib
	Flags   []string
	TempDir string
	Env     []string // added to the environment of every command
}

// Tool returns the path of a program that lies beside the driver.
func (c *Compiler) Tool(name string) string {
	return filepath.Join(filepath.Dir(c.Path), name)
}

// Driver returns a command line that calls the driver with its flags and more.
func (c *Compiler) Driver(more ...string) Job {
	return append(append(Job{c.Path}, c.Flags...), more...)
}

// Command prepares a job for running.
func (c *Compiler) Command(job Job) (*exec.Cmd, error) {
	args := job[1:]
	if text := words.Join(args); len(text) > commandLineLimit {
		file, err := os.CreateTemp(c.TempDir, "arguments")
		if err != nil {
			return nil, err
		}
		_, err = file.WriteString(text)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		args = []string{"@" + file.Name()}
	}
	temp, err := c.absoluteTempDir()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(job[0], args...)
	cmd.Env = append(os.Environ(),
		"PWD="+workingDirectory,
		"TMPDIR="+temp,
		// A pass allocates some 300 MB in small pieces; huge pages spare it page faults.
		"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432",
	)
	cmd.Env = append(cmd.Env, c.Env...)
	return cmd, nil
}

// Capture runs a job and returns what it printed, also when it fails.
func (c *Compiler) Capture(job Job) (string, error) {
	cmd, err := c.Command(job)
	if err != nil {
		return "", err
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Base(job[0]), err)
	}
	return string(output), err
}

// Assemble compiles a file that includes nothing to a position-independent host object.
func (c *Compiler) Assemble(language, input, object string, flags ...string) error {
	return c.Run(Job{c.Path, "-no-canonical-prefixes", "-fPIC", "-c", "-x", language, input, "-o", object}.With(flags...))
}

// Temp returns the path of a temporary file.
func (c *Compiler) Temp(name string) string {
	return filepath.Join(c.TempDir, name)
}

// Run runs a job and shows its messages to the user.
func (c *Compiler) Run(job Job) error {
	output, err := c.Capture(job)
	os.Stderr.WriteString(output)
	return err
}

func (c *Compiler) absoluteTempDir() (string, error) {
	root, err := os.Readlink(workingDirectory)
	if filepath.IsAbs(c.TempDir) {
		root = ""
	}
	return filepath.Join(root, c.TempDir), err
}

// Normalize turns a path that the compiler reports into the form that Bazel uses.
func Normalize(path string) string {
	return filepath.Clean(strings.TrimPrefix(path, workingDirectory+"/"))
}
