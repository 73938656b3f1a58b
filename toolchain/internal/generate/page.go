package main

import (
	_ "embed"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

//go:embed architectures.md.tmpl
var pageTemplate string

func architecturesPage() string {
	entries := map[string][]settings.Entry{}
	for _, setting := range settings.Catalogued {
		entries[setting] = settings.Entries(setting)
	}
	return render(pageTemplate, map[string]any{
		"Notice":   notice,
		"Entries":  entries,
		"Retired":  catalogue.RetiredHosts(),
		"Families": families(),
	})
}
