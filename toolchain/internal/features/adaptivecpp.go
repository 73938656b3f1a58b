package features

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/bzl"
	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// AdaptiveCpp names that compiler, as syclconfig and a toolchain's description do.
const AdaptiveCpp = "adaptivecpp"

var adaptiveCppTargets = Feature{
	Name:     "sycl_adaptivecpp",
	FlagSets: []FlagSet{on([]string{AdaptiveCppCompile}, "--acpp-targets=%{sycl_targets}")},
}

// adaptiveCpp holds that compiler's own flags for the general features.
var adaptiveCpp = map[string][]FlagSet{
	// It makes host and generic code in one pass, so both are optimized.
	"fastbuild": {on([]string{AdaptiveCppCompile}, "-O2")},
	"asan":      {forAdaptiveCppHost("-fsanitize=address", "-fno-omit-frame-pointer")},
}

// forAdaptiveCppHost returns flags that reach host code alone.
func forAdaptiveCppHost(flags ...string) FlagSet {
	var forwarded []string
	for _, flag := range flags {
		forwarded = append(forwarded, "-Xarch_host", flag)
	}
	return on([]string{AdaptiveCppCompile}, forwarded...)
}

// ResolveAdaptiveCpp is [settings.Resolve] for AdaptiveCpp. It also returns the
// request of that compiler's action, with the extra features.
func ResolveAdaptiveCpp(values settings.Values, jit bool, env settings.Environment, extra []string) (settings.Resolved, Request, error) {
	const file = "adaptivecpp/targets.bzl"
	result := bzl.As[struct {
		settings.Resolved
		Request
		Error string
	}](bzl.Call(file, "resolve_targets", values, jit, env.Native, cmp.Or(env.ISA, catalogue.X86)))
	if message := cmp.Or(result.Error, bzl.As[string](bzl.Call(file, "check_features", extra))); message != "" {
		return settings.Resolved{}, Request{}, errors.New(message)
	}
	result.Features = slices.Concat(result.Features, hostRequest(result.Resolved, extra).Features)
	return result.Resolved, result.Request, nil
}
