package debian

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
)

const (
	libraryDir = "usr/lib/x86_64-linux-gnu"
	loader     = "ld-linux-x86-64.so.2"
)

// launcherScript starts a bundled program with the bundled C library. It does
// not resolve its own symlink: in a sandbox that would lead out of the sandbox.
const launcherScript = `#!/bin/sh
root=$(CDPATH='' cd -- "${0%%/*}/.." && pwd) || exit
exec "$root/lib/%s" --library-path "$root/lib" "$root/libexec/%s" "$@"
`

// A Bundle is a set of programs from Debian unstable, made to run on any
// x86-64 Linux from any directory.
type Bundle struct {
	Name     string
	Packages []string
	// Programs maps each name under bin/ to a pattern that matches one file of the packages.
	Programs map[string]string
	// Plugins are patterns for the libraries that the programs open at run time.
	Plugins []string
}

// Install returns the bundle's directory, which holds only regular files:
// launchers in bin/, programs in libexec/ and the libraries they need in lib/.
func (b Bundle) Install(c cache.Dir) (string, error) {
	return c.Ensure(b.Name+"-"+cache.Key(fmt.Sprint(b), launcherScript), func(dir string) error {
		if _, err := mirror(); err != nil {
			return err
		}
		cache.Progress("unpacking %s from Debian unstable into %s", b.Name, dir)
		tree := filepath.Join(dir, "unpacked")
		defer os.RemoveAll(tree)
		if err := UnpackWithDependencies(c, tree, b.Packages...); err != nil {
			return err
		}
		return b.assemble(tree, dir)
	})
}

func (b Bundle) assemble(tree, dir string) error {
	for name, pattern := range b.Programs {
		program, err := findOne(filepath.Join(tree, pattern))
		if err != nil {
			return err
		}
		if err := copyWithLibraries(tree, program, dir, "libexec/"+name); err != nil {
			return err
		}
		if err := writeExecutable(filepath.Join(dir, "bin", name), fmt.Appendf(nil, launcherScript, loader, name)); err != nil {
			return err
		}
	}
	for _, pattern := range append([]string{loader}, b.Plugins...) {
		library, err := findOne(filepath.Join(tree, libraryDir, pattern))
		if err != nil {
			return err
		}
		if err := copyWithLibraries(tree, library, dir, "lib/"+filepath.Base(library)); err != nil {
			return err
		}
	}
	return nil
}

// copyWithLibraries copies an ELF file to dir/name, and what it links to into dir/lib.
func copyWithLibraries(tree, source, dir, name string) error {
	target := filepath.Join(dir, name)
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := writeExecutable(target, content); err != nil {
		return err
	}
	file, err := elf.Open(source)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	defer file.Close()
	libraries, err := file.ImportedLibraries()
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	for _, library := range libraries {
		if err := copyWithLibraries(tree, filepath.Join(tree, libraryDir, library), dir, "lib/"+library); err != nil {
			return err
		}
	}
	return nil
}

func findOne(pattern string) (string, error) {
	matches, err := filepath.Glob(pattern)
	if err != nil || len(matches) != 1 {
		return "", fmt.Errorf("want one file like %s, found %d", pattern, len(matches))
	}
	return matches[0], nil
}

func writeExecutable(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o755)
}
