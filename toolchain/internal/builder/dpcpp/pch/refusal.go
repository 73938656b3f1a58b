package pch

import "fmt"

// A Refusal says why a pass does without a precompiled header.
type Refusal struct {
	Reason string
	Remedy string // may be empty
}

// NoSYCL is the refusal for a source that needs no header.
var NoSYCL = &Refusal{Reason: "the source has no SYCL"}

const (
	includeFirst = "Put #include <sycl/sycl.hpp> before it."
	shareFlags   = "Give it to the whole build with --copt, or to a sycl_precompiled_header that the target names."
)

func refuse(remedy, format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...), Remedy: remedy}
}
