package pch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// An origin says whose a file is. C, C++, POSIX and SYCL let their headers be
// included in any order, so only the user's files need to be judged.
type origin int

const (
	user origin = iota
	commandLine
	standard // a header of C, C++, POSIX or the compiler, and all that it includes
	syclPart
)

// systemHeaders are those of C and POSIX, and GNU's most usual, that lie
// directly in a system directory, among other libraries' headers.
var systemHeaders = strings.Fields(`aio alloca assert byteswap complex cpio ctype dirent dlfcn endian err errno error execinfo
	fcntl features fenv float fmtmsg fnmatch ftw getopt glob grp iconv inttypes langinfo libgen libintl limits locale malloc math memory
	monetary mqueue netdb nl_types poll pthread pwd regex sched search semaphore setjmp signal spawn stdint stdio stdlib string
	strings syslog tar termios tgmath threads time uchar unistd utime utmpx wchar wctype wordexp`)

var systemSubdirectories = []string{"sys", "arpa", "net", "netinet", "bits"}

// places knows where a pass finds the headers that are not the user's.
type places struct {
	sycl, simd, compiler string
	system               []string
}

func placesOf(c *plan.Compiler, options plan.Job) *places {
	p := &places{
		sycl:     filepath.Join(c.Root, "include/sycl") + "/",
		simd:     filepath.Join(c.Root, "include/std") + "/",
		compiler: plan.Normalize(options.Value("-resource-dir")) + "/",
	}
	for _, dir := range options.Values("-internal-isystem", "-internal-externc-isystem", "-idirafter") {
		p.system = append(p.system, plan.Normalize(dir)+"/")
	}
	return p
}

func (p *places) mainHeader() string {
	return p.sycl + "sycl.hpp"
}

func (p *places) originOf(f *file) origin {
	switch {
	case slices.Contains([]string{"<built-in>", "<command line>", "<command-line>"}, f.path):
		return commandLine
	case f.parent == nil:
		return user
	case f.parent.origin == standard, strings.HasPrefix(f.path, p.sycl+"stl_wrappers/"), strings.HasPrefix(f.path, p.compiler):
		return standard
	case strings.HasPrefix(f.path, p.sycl), strings.HasPrefix(f.path, p.simd):
		return syclPart
	}
	for _, dir := range p.system {
		if name, ok := strings.CutPrefix(f.path, dir); ok {
			top, _, nested := strings.Cut(name, "/")
			if strings.Contains(dir, "/c++/") || nested && slices.Contains(systemSubdirectories, top) ||
				!nested && slices.Contains(systemHeaders, strings.TrimSuffix(name, ".h")) {
				return standard
			}
		}
	}
	return user
}
