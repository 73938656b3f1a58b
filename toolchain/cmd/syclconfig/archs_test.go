package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

func TestArchsListsTheSettingsAskedFor(t *testing.T) {
	stdout, _, _ := syclconfig(t, "archs", "hip_arch")
	if !regexp.MustCompile(`(?m)^hip_arch +gfx90a +AMD_GFX90A VEGA90A +CDNA2 +MI210`).MatchString(stdout) || strings.Contains(stdout, "sm_80") {
		t.Errorf("got:\n%s", stdout)
	}
	if _, _, code := syclconfig(t, "archs", "jit"); code != exitUsage {
		t.Errorf("a setting with no catalogue: exit %d", code)
	}
}

func TestFlagsTakesEverythingThatArchsLists(t *testing.T) {
	stdout, _, _ := syclconfig(t, "archs", "--json")
	var entries []settings.Entry
	if err := json.Unmarshal([]byte(stdout), &entries); err != nil || len(entries) == 0 {
		t.Fatal(err, stdout)
	}
	for _, e := range entries {
		args := []string{"flags", "--" + e.Setting + "=" + strings.Join(append(e.Aliases, e.Name), ",")}
		if e.Setting == settings.HostArch {
			args = append(args, "--cpu="+e.Family)
		}
		if _, stderr, code := syclconfig(t, args...); code != 0 {
			t.Errorf("%s: %s", args, stderr)
		}
	}
}
