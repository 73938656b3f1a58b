package importer_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/importer"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace/workspacetest"
)

// imported imports commands, each of which ends with its source.
func imported(t *testing.T, commands ...string) (im *importer.Import, presets group.Presets) {
	var entries []map[string]string
	for _, command := range commands {
		entries = append(entries, map[string]string{"directory": ".", "command": command, "file": command[strings.LastIndex(command, " ")+1:]})
	}
	database, _ := json.Marshal(entries)
	workspacetest.Open(t, workspacetest.Files{
		"BUILD":       "# gazelle:sycl_compile_commands db.json",
		"db.json":     string(database),
		"main.cpp":    "int main() {}",
		"other.cpp":   "int main() {}",
		"a.cpp":       "void a() {}",
		"b.cpp":       "void b() {}",
		"win32/w.cpp": "void a() {}",
	}, func(ws *workspace.Workspace) {
		var err error
		if im, err = importer.Read(ws); err != nil {
			t.Error(err)
		}
		presets = im.Presets(scan.Scan(ws, im.Compilations))
	})
	return im, presets
}

// describe gives a preset's first name, sources and macros, with its extras in parentheses.
func describe(p *group.Preset) string {
	words := slices.Clone(p.Names[:min(len(p.Names), 1)])
	for _, f := range p.Sources {
		words = append(words, f.Path)
	}
	words = append(words, p.Command.Defines...)
	for _, extra := range p.Extras {
		words = append(words, "("+describe(extra)+")")
	}
	return strings.Join(words, " ")
}

func TestTargets(t *testing.T) {
	for want, commands := range map[string][]string{
		"main.cpp a.cpp b.cpp":                          {"cc -c main.cpp", "cc -c a.cpp", "cc -c b.cpp"},
		"main.cpp; other.cpp; root_sources a.cpp b.cpp": {"cc -c main.cpp", "cc -c other.cpp", "cc -c a.cpp", "cc -c b.cpp"},
		"main.cpp; a.cpp ONE; a.cpp TWO":                {"cc -c main.cpp", "cc -DONE -c a.cpp", "cc -DTWO -c a.cpp"},
		"app main.cpp (app_part a.cpp FAST); lib b.cpp": {"cc -o app.p/m.o -c main.cpp", "cc -DFAST -o app.p/a.o -c a.cpp", "cc -o lib.p/b.o -c b.cpp"},
	} {
		_, presets := imported(t, commands...)
		var got []string
		for _, p := range presets.Targets {
			got = append(got, describe(p))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q:\n got %s\nwant %s", commands, strings.Join(got, "; "), want)
		}
	}
}

func TestSourcesThatAreLeftOut(t *testing.T) {
	im, _ := imported(t, "cc -c main.cpp", "cc -c a.cpp")
	if len(im.Omitted) != 1 {
		t.Fatalf("got omissions for %d directories", len(im.Omitted))
	}
	for _, omitted := range im.Omitted {
		if !slices.Equal(omitted, []string{"b.cpp", "other.cpp", "win32"}) {
			t.Errorf("omitted %q", omitted)
		}
	}
	if notes := fmt.Sprint(im.Notes); !strings.Contains(notes, "imported 2 compile commands; no rule was written for 3 sources") || strings.Contains(notes, "import-cmake") {
		t.Errorf("got the notes %s", notes)
	}
}

func TestCMakeBuildIsSentToImportCMake(t *testing.T) {
	im, _ := imported(t, "cc -o CMakeFiles/app.dir/main.cpp.o -c main.cpp")
	if notes := fmt.Sprint(im.Notes); !strings.Contains(notes, "bazel run @rules_sycl//gazelle/cmd/import-cmake -- BUILD_DIR") {
		t.Errorf("got the notes %s", notes)
	}
}
