package pass

import (
	"cmp"
	"os"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// What a pass read in place of the headers' text.
const (
	none     = "none"
	whole    = "whole"
	lean     = "lean"
	unneeded = "unneeded" // the source has no SYCL
)

// An outcome says how a pass went.
type outcome struct {
	header   string       // one of the four kinds above
	used     string       // the file of that header
	messages string       // what the compiler printed with it
	repeated bool         // a first attempt failed
	refusal  *pch.Refusal // of anything quicker
}

// writeReport writes the outcome for `syclconfig explain`. Its "options" are the compiler's, for comparing with the stock driver's.
func (p *pass) writeReport(read []string) error {
	refusal := cmp.Or(p.refusal, &pch.Refusal{})
	if refusal == pch.NoSYCL {
		p.outcome.header = unneeded
	}
	return action.Save(p.report, map[string]any{
		"target": p.Label, "source": p.source, "pass": cmp.Or(p.target, "host"), "options": p.Options,
		"header": p.outcome.header, "precompiled_header": p.namedBy, "repeated": p.repeated,
		"reason": refusal.Reason, "remedy": refusal.Remedy, "through": strings.Join(p.through, "\n"), "parsed": p.bytesParsed(read),
		"host_kernels": p.NeedsBodies, "dropped_flags": strings.Join(p.Dropped, " "),
	})
}

// bytesParsed adds up the files that a pass has read beside those of its precompiled header.
func (p *pass) bytesParsed(read []string) (total int64) {
	for _, path := range read {
		_, isPrecompiled := cmp.Or(p.index, &pch.Index{}).Read[plan.Normalize(path)]
		if info, err := os.Stat(path); err == nil && !isPrecompiled && !strings.HasSuffix(path, ".pch") {
			total += info.Size()
		}
	}
	return total
}
