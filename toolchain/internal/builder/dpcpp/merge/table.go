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

// ReadTable reads a file table of sycl-post-link and the files that it names.
func ReadTable(path string) ([]Module, error) {
	return readTable(path, "")
}

func readTable(path, dir string) ([]Module, error) {
	rows, err := ReadRows(path, dir)
	if err != nil {
		return nil, err
	}
	return ReadModules(rows)
}

// ReadRows returns the files of each module in a table: its code, properties and symbols. With dir, they are taken to be there.
func ReadRows(path, dir string) ([][]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	all := lines(string(text))
	if len(all) == 0 || all[0] != tableTitles {
		return nil, fmt.Errorf("%s does not start with %s", path, tableTitles)
	}
	var rows [][]string
	for _, line := range all[1:] {
		row := strings.Split(line, "|")
		if len(row) != 3 {
			return nil, fmt.Errorf("%s has a malformed row: %s", path, line)
		}
		for i := 0; dir != "" && i < len(row); i++ {
			row[i] = filepath.Join(dir, filepath.Base(row[i]))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// ReadModules reads the files of rows.
func ReadModules(rows [][]string) (modules []Module, err error) {
	for _, row := range rows {
		var cells [3][]byte
		for i, name := range row {
			if cells[i], err = os.ReadFile(name); err != nil {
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
			writeLines(base+".symbols", module.Symbols),
		); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, tableFile)
	return path, os.WriteFile(path, []byte(table), 0o666)
}

// Save writes the images into a directory that Load reads, wherever it then is.
func (images *Images) Save(dir string) error {
	if _, err := WriteTable(dir, images.Modules); err != nil {
		return err
	}
	return writeLines(filepath.Join(dir, flagsFile), images.Flags)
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
	modules, err := readTable(filepath.Join(dir, tableFile), dir)
	if err != nil || len(modules) == 0 {
		return nil, err
	}
	return &Images{Flags: lines(string(flags)), Modules: modules}, nil
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func writeLines(path string, lines []string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line + "\n")
	}
	return os.WriteFile(path, []byte(text.String()), 0o666)
}
