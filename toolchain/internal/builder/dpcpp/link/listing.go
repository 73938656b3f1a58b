package link

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
)

// ListCode is the verb list-code. It links like Device, and writes each image's code
// as NAME.EXTENSION, or NAME.N.EXTENSION if there are several.
func ListCode(args []string) error {
	l := &Linker{}
	var stem string
	f := l.declare("list-code", "a directory for the code")
	f.Text(&stem, "name", "what the names of the files start with")
	return l.Do(f, args, func() error { return l.listCode(stem) })
}

func (l *Linker) listCode(stem string) error {
	l.Flags = append(l.Flags, "-Xcuda-fatbinary", "--compress=false")
	images, err := l.link(claims.Set{})
	if err := cmp.Or(err, os.MkdirAll(l.Output, 0o777)); err != nil || images == nil {
		return err
	}
	for i, module := range images.Modules {
		name := stem
		if len(images.Modules) > 1 {
			name += fmt.Sprint(".", i+1)
		}
		files, err := images.Unpack(module)
		if err != nil {
			return err
		}
		for extension, code := range files {
			if err := os.WriteFile(filepath.Join(l.Output, name+extension), code, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
