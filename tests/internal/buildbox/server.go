// Package buildbox runs a real remote execution service on loopback, with a
// worker that sees the operating system and nothing else of this machine.
package buildbox

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Server is BuildBox's cache and executor, behind a relay.
type Server struct {
	programs string // the unpacked BuildBox and bubblewrap
	dir      string // the log, and storage/, which the worker sees
	backend  string // BuildBox's address
	address  string // the relay's

	relay   *http.Server
	process *exec.Cmd
	exited  chan struct{} // closed when process has ended
}

// Start installs BuildBox with the tools of the checkout at root, and starts
// it with an empty cache in dir.
func Start(root, dir string) (*Server, error) {
	install := exec.Command(filepath.Join(root, "tools/internal/run.sh"), "buildbox")
	install.Stderr = os.Stderr
	programs, err := install.Output()
	if err != nil {
		return nil, fmt.Errorf("installing BuildBox: %w", err)
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "storage"), 0o755)); err != nil {
		return nil, err
	}
	front, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{programs: strings.TrimSpace(string(programs)), dir: dir, address: front.Addr().String()}
	if s.backend, err = freeAddress(); err == nil {
		err = s.Restart()
	}
	if err != nil {
		front.Close()
		return nil, err
	}
	s.relay = newRelay(s.backend)
	go s.relay.Serve(front)
	return s, nil
}

// Flags make Bazel run every action on the server, or fail.
func (s *Server) Flags() []string {
	return []string{
		"--remote_executor=grpc://" + s.address,
		"--spawn_strategy=remote",
		"--noremote_local_fallback",
		"--disk_cache=",
		"--remote_timeout=600",
	}
}

// sandbox returns the bubblewrap arguments that make the worker's file system.
// It lists what is visible, so that nothing is visible by oversight.
func (s *Server) sandbox() []string {
	args := []string{
		"--die-with-parent", "--unshare-pid",
		"--clearenv", "--setenv", "PATH", "/usr/bin:/bin", "--setenv", "BUILDBOX_STAGER", "copy-or-link",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
		"--ro-bind", s.programs, "/buildbox",
		"--bind", filepath.Join(s.dir, "storage"), "/storage",
	}
	// The OpenCL CPU device reads the processor's layout from /sys.
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64", "/sys", "/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	// Go and CUDA are often installed here.
	return append(args, "--tmpfs", "/usr/local", "--chdir", "/")
}

// Restart starts a killed server again, with the cache that it left.
func (s *Server) Restart() error {
	log, err := os.OpenFile(filepath.Join(s.dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.Command(filepath.Join(s.programs, "bin/bwrap"), append(s.sandbox(),
		"/buildbox/bin/buildbox-casd", "--bind="+s.backend, "--buildbox-run=/buildbox/bin/buildbox-run-hosttools",
		"--jobs=2", "--cache-failures=false", "/storage")...)
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = process.Wait() // it only ever ends by failing or being killed
		close(exited)
	}()
	s.process, s.exited = process, exited

	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if s.listening() {
			return nil
		}
		select {
		case <-exited:
			deadline = time.Time{}
		case <-time.After(50 * time.Millisecond):
		}
	}
	s.Kill()
	output, _ := os.ReadFile(log.Name())
	return fmt.Errorf("BuildBox did not start (it needs user namespaces):\n%s", output)
}

// Running reports whether the worker is running a program whose name starts with prefix.
func (s *Server) Running(prefix string) bool {
	return hasDescendant(strconv.Itoa(s.process.Process.Pid), prefix)
}

func hasDescendant(pid, prefix string) bool {
	// Processes come and go while this looks, so a missing file is no error.
	name, _ := os.ReadFile("/proc/" + pid + "/comm")
	if strings.HasPrefix(string(name), prefix) {
		return true
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			if hasDescendant(child, prefix) {
				return true
			}
		}
	}
	return false
}

// Kill ends the server and its running actions at once, as a crash would.
func (s *Server) Kill() {
	_ = s.process.Process.Kill() // fails only if it has already ended
	<-s.exited
	// The processes inside the sandbox follow a moment later.
	for i := 0; i < 200 && s.listening(); i++ {
		time.Sleep(50 * time.Millisecond)
	}
}

// Close stops the server and deletes its cache.
func (s *Server) Close() error {
	s.Kill()
	return errors.Join(s.relay.Close(), os.RemoveAll(filepath.Join(s.dir, "storage")))
}

func (s *Server) listening() bool {
	conn, err := net.Dial("tcp", s.backend)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
