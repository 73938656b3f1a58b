package doctor

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// toolTimeout is how long a tool may take.
var toolTimeout = 20 * time.Second

// runTool runs a program that a broken driver could make crash or hang.
func runTool(ctx context.Context, env []string, name string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	var out, errOut bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errOut

	// A process that is stuck in a GPU's kernel driver does not even die, so it is not waited for.
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	select {
	case err = <-done:
	case <-time.After(toolTimeout + 2*cmd.WaitDelay):
	}
	if ctx.Err() != nil {
		return "", "", fmt.Errorf("%s gave no answer in %v", filepath.Base(name), toolTimeout)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w%s", name, err, lastMessage(errOut.String()))
	}
	return out.String(), errOut.String(), err
}

// lastMessage returns the last line of a tool's messages that is not from the log of the runtime's loader.
func lastMessage(stderr string) (words string) {
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "<LOADER>") {
			words = ": " + line
		}
	}
	return words
}
