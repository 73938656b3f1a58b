package explain

import (
	"fmt"
	"slices"
	"strings"
)

// A pass takes some tenths of a second to parse this much.
const muchText = 2 << 20

// SuggestHeader says which header would pay as the precompiled_header of a target, or returns "".
func SuggestHeader(passes []Pass, target string) string {
	passes = slices.DeleteFunc(slices.Clone(passes), func(p Pass) bool {
		return p.Target != target || p.Pass != "host" || p.Named != "" || p.Through == ""
	})
	if header, sources := mostShared(passes, func(p Pass) bool { return p.Header == None }); sources >= 2 {
		return fmt.Sprintf("%d sources reach SYCL through %s: include SYCL first in that file, or name it in the target's precompiled_header", sources, header)
	}
	// Precompiling a header costs about as much as it saves in three sources.
	if header, sources := mostShared(passes, func(p Pass) bool { return p.Parsed >= muchText }); sources > 3 {
		return fmt.Sprintf("%d sources reach SYCL through %s, and each parses over %d MB of other headers: "+
			"if that file includes those, name it in the target's precompiled_header", sources, header, muchText>>20)
	}
	return ""
}

// mostShared finds the user's header through which most of the chosen passes include SYCL, and returns that with their number.
// If two headers tie, it takes the one that includes the other, since precompiling that saves more.
func mostShared(passes []Pass, chosen func(Pass) bool) (header string, sources int) {
	var names []string
	count := map[string]int{}
	for _, pass := range passes {
		if chosen(pass) {
			for name := range strings.SplitSeq(pass.Through, "\n") {
				names = append(names, name)
				count[name]++
			}
		}
	}
	for _, name := range names {
		if count[name] > sources {
			header, sources = name, count[name]
		}
	}
	return header, sources
}
