package main

import (
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

func TestCheck(t *testing.T) {
	for _, test := range []struct{ expected, complaint string }{
		{"spir64 sm_90 sm_80 sm_90", ""},
		{"spir64 sm_80", "missing:    none\n  unexpected: sm_90\n"},
		{"spir64 sm_80 sm_90 gfx90a", "missing:    gfx90a\n  unexpected: none\n"},
		{"", "it ships:   sm_80, sm_90, spir64"},
	} {
		err := expectation{Architectures: strings.Fields(test.expected)}.check([]image.Image{
			{Linked: true, Architectures: []string{"spir64"}},
			{Linked: true, Architectures: []string{"sm_80", "sm_90"}},
			{Linked: false, Architectures: []string{"gfx90a"}},
		})
		if (err == nil) != (test.complaint == "") || err != nil && !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("expecting %q: got %v, want %q", test.expected, err, test.complaint)
		}
	}
}
