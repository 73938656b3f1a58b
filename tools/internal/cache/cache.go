// Package cache keeps installed programs in a per-user directory, so that
// interrupted and concurrent installs are harmless. Everything that tools/bazel and
// tools/test install goes through it.
package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Dir is the root of a cache.
type Dir string

// Path returns the location of an entry, whether or not it exists.
func (d Dir) Path(name ...string) string {
	return filepath.Join(append([]string{string(d)}, name...)...)
}

// Ensure returns the directory of the entry name, first calling fill on it
// unless an earlier call succeeded. The directory does not exist when fill is
// called. It is filled in place, because conda environments cannot be moved;
// a marker beside it records that it is complete.
func (d Dir) Ensure(name string, fill func(dir string) error) (string, error) {
	dir := d.Path(name)
	marker := dir + ".done"
	complete := func() bool { return exists(marker) && exists(dir) }
	if complete() {
		return dir, nil
	}
	unlock, err := Lock(dir + ".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	if complete() {
		return dir, nil
	}
	if err := errors.Join(os.RemoveAll(marker), os.RemoveAll(dir)); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(marker, nil, 0o644)
}

// Lock takes an exclusive lock on the file at path, waiting for any process
// that holds it. The lock ends with this process if unlock is not called.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		Progress("waiting for the process that holds %s", path)
		err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() { f.Close() }, nil
}

// Key returns a short digest of parts, for naming an entry after its inputs.
func Key(parts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// WriteFiles writes files, keyed by their path under dir.
func WriteFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Progress tells the user about a slow step. It writes to standard error,
// since standard output belongs to the program being launched.
func Progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "rules_sycl: "+format+"\n", args...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
