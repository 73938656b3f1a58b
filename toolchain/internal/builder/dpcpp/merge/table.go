// Package merge combines the images of several NVIDIA or AMD architectures.
//
// The SYCL runtime takes one image per vendor without looking at the GPU. The
// vendors' drivers do look, when one image holds code for several architectures.
package merge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Module is one device image: the code of some kernels and what the runtime
// must know about them.
type Module struct {
	Code       []byte
	Properties string
	Symbols    []string
}

// Images are the result of a device link.
type Images struct {
	Target  string
	Flags   []string // for clang-offload-wrapper, -kind and -target first
	Modules []Module
}

const (
	tableFile   = "table"
	flagsFile   = "flags"
	tableTitles = "[Code|Properties|Symbols]"
)

// ReadTable reads a file table of sycl-post-link and the files that it names. With dir, they are taken to be there.
func ReadTable(path, dir string) (modules []Module, err error) {
	text, err := os.ReadFile(path)
	rows := lines(string(text))
	if err != nil || len(rows) == 0 || rows[0] != tableTitles {
		return nil, errors.Join(err, fmt.Errorf("%s does not start with %s", path, tableTitles))
	}
	for _, row := range rows[1:] {
		var cells [3][]byte
		files := strings.Split(row, "|")
		if len(files) != len(cells) {
			return nil, fmt.Errorf("%s has a malformed row: %s", path, row)
		}
		for i := range files {
			if dir != "" {
				files[i] = filepath.Join(dir, filepath.Base(files[i]))
			}
			if cells[i], err = os.ReadFile(files[i]); err != nil {
				return nil, err
			}
		}
		modules = append(modules, Module{cells[0], string(cells[1]), lines(string(cells[2]))})
	}
	return modules, nil
}

// WriteTable writes modules into dir and returns the path of their file table.
func WriteTable(dir string, modules []Module) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	table := tableTitles + "\n"
	for i, module := range modules {
		base := filepath.Join(dir, fmt.Sprint(i))
		table += fmt.Sprintf("%[1]s.code|%[1]s.properties|%[1]s.symbols\n", base)
		if err := errors.Join(
			os.WriteFile(base+".code", module.Code, 0o666),
			os.WriteFile(base+".properties", []byte(module.Properties), 0o666),
			os.WriteFile(base+".symbols", []byte(strings.Join(append(slices.Clip(module.Symbols), ""), "\n")), 0o666),
		); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, tableFile)
	return path, os.WriteFile(path, []byte(table), 0o666)
}

// Save writes the images into a directory that Load reads, wherever it then is.
func (images *Images) Save(dir string) error {
	_, err := WriteTable(dir, images.Modules)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, flagsFile), []byte(strings.Join(images.Flags, "\n")), 0o666))
}

// ForgetGlobals removes device globals from the images' properties.
func (images *Images) ForgetGlobals(identities []string) {
	for i := 0; len(identities) > 0 && i < len(images.Modules); i++ {
		p := parseProperties(images.Modules[i].Properties)
		p.keys = slices.DeleteFunc(p.keys, func(k key) bool { return k.section == "SYCL/device globals" && slices.Contains(identities, k.name) })
		images.Modules[i].Properties = p.String()
	}
}

// Load reads what Save wrote. It returns nil if there are no images.
func Load(dir string) (*Images, error) {
	flags, err := os.ReadFile(filepath.Join(dir, flagsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	modules, err := ReadTable(filepath.Join(dir, tableFile), dir)
	if err != nil || len(modules) == 0 {
		return nil, err
	}
	return &Images{Flags: lines(string(flags)), Modules: modules}, nil
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
