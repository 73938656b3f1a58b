package pass

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/words"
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
func (p *pass) writeReport() error {
	refusal := cmp.Or(p.refusal, &pch.Refusal{})
	var records []action.Record
	for _, field := range [][2]string{
		{"target", p.Label}, {"source", p.source}, {"pass", cmp.Or(p.target, "host")}, {"header", p.outcome.header}, {"named", p.namedBy},
		{"repeated", fmt.Sprint(p.repeated)}, {"reason", refusal.Reason}, {"remedy", refusal.Remedy},
		{"dropped", strings.Join(p.Dropped, " ")}, {"options", words.Join(p.Options)},
	} {
		records = append(records, action.Record{Key: field[0], Value: field[1]})
	}
	return action.WriteRecords(p.report, records)
}
