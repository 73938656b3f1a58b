package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

//go:embed arch.hpp.tmpl
var headerTemplate string

// A macro is a named architecture number.
type macro struct{ Name, Value string }

// A family is a generation of one vendor's GPUs.
type family struct {
	macro           // the number of its first member
	Vendor  string  // as in RULES_SYCL_VENDOR_*
	Members []macro // each number once
}

func archHeader() string {
	return render(headerTemplate, map[string]any{
		"Notice":   notice,
		"AMD":      numbered(catalogue.AMD),
		"Generic":  slices.DeleteFunc(catalogue.DevicesOf(catalogue.AMD), func(d catalogue.Device) bool { return d.Covers == nil }),
		"Intel":    numbered(catalogue.Intel),
		"Families": families(),
	})
}

func render(text string, data any) string {
	var b strings.Builder
	functions := template.FuncMap{"macro": macroOf, "upper": strings.ToUpper, "join": strings.Join, "replace": strings.ReplaceAll}
	if err := template.Must(template.New("").Funcs(functions).Parse(text)).Execute(&b, data); err != nil {
		panic(err)
	}
	return b.String()
}

// numbered returns the devices that a device pass can tell apart by number.
func numbered(backend catalogue.Backend) (devices []catalogue.Device) {
	for _, d := range catalogue.DevicesOf(backend) {
		switch {
		case backend == catalogue.NVIDIA && strings.TrimRight(d.Name, "af") != d.Name:
		case backend == catalogue.Intel && d.Target == "":
		case d.Covers != nil:
		default:
			devices = append(devices, d)
		}
	}
	return devices
}

func macroOf(d catalogue.Device) macro {
	format := "%d"
	if d.Backend == catalogue.AMD {
		format = "%#x"
	}
	return macro{identifier(d.Name), fmt.Sprintf(format, d.Number())}
}

func families() []*family {
	var all []*family
	byName := map[string]*family{}
	for _, backend := range []catalogue.Backend{catalogue.NVIDIA, catalogue.AMD, catalogue.Intel} {
		for _, d := range numbered(backend) {
			f := byName[d.Family]
			if f == nil {
				f = &family{macro: macro{identifier(d.Family), macroOf(d).Value}, Vendor: identifier(string(backend))}
				byName[d.Family] = f
				all = append(all, f)
			}
			f.Members = append(f.Members, macroOf(d))
		}
	}
	return all
}

func identifier(name string) string {
	return strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
}
