package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
)

// This file deals with the names of files and targets. The path of the
// workspace's root is "", as in labels.

// Split divides a clean path into its directory and its last element.
func Split(rel string) (parent, name string) {
	i := strings.LastIndexByte(rel, '/')
	return rel[:max(i, 0)], rel[i+1:]
}

// Join is path.Join for paths that are clean already.
func Join(dir, rel string) string {
	if dir == "" {
		return rel
	}
	return dir + "/" + rel
}

// cleanJoin is path.Join, but with "" for the workspace's root.
func cleanJoin(dir, rel string) string {
	if joined := path.Join(dir, rel); joined != "." {
		return joined
	}
	return ""
}

// Relative returns the path from d to any file or directory of the workspace.
func (d *Dir) Relative(rel string) string {
	if below, ok := strings.CutPrefix(rel, Join(d.Path, "")); ok && below != "" {
		return below
	}
	// Both paths are absolute, so this cannot fail.
	relative, _ := filepath.Rel("/"+d.Path, "/"+rel)
	return filepath.ToSlash(relative)
}

// RootOf returns the directory that an entry of the attribute includes names.
func (d *Dir) RootOf(entry string) string {
	return cleanJoin(d.Path, strings.ReplaceAll(entry, "$$", "$"))
}

// Stem returns a file's name without its directory and its extension.
func Stem(rel string) string {
	_, name := Split(rel)
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".dp")
}

// A FileKind is what a file's extension says of it.
type FileKind uint8

// The kinds.
const (
	OtherFile FileKind = iota // of interest only if it is included
	CSource
	CxxSource
	Header
	Fragment // part of another file, such as an .inl
	Misnamed // a source whose extension Bazel does not take for one
)

// KindOf returns the kind of a file.
func KindOf(name string) FileKind {
	switch path.Ext(name) {
	case ".c":
		return CSource
	case ".cpp", ".cc", ".cxx", ".c++", ".C", ".sycl":
		return CxxSource
	case ".h", ".hpp", ".hh", ".hxx", ".h++", ".H":
		return Header
	case ".inc", ".inl", ".ipp", ".tpp", ".tcc":
		return Fragment
	case ".SYCL", ".CPP", ".Cpp", ".CC", ".CXX", ".C++", ".cp":
		return Misnamed
	}
	return OtherFile
}

// IsSource reports whether a rule can compile files of this kind.
func (k FileKind) IsSource() bool { return k == CSource || k == CxxSource }

// TargetName replaces the characters that would need quoting in a shell.
func TargetName(text string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-+.", r) {
			return r
		}
		return '_'
	}, text)
	if strings.Trim(name, ".") == "" {
		return "unnamed"
	}
	return name
}

// LibraryNames returns the names for the library of a whole directory, best first.
func (w *Workspace) LibraryNames(pkg *Dir) []string {
	name := path.Base(pkg.Path)
	if pkg.Path == "" {
		name = cmp.Or(w.Config.RepoName, "root")
	}
	name = TargetName(name)
	return []string{name, name + "_lib"}
}
