package settings_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"go.starlark.net/starlark"

	"github.com/rulessycl/rules_sycl/toolchain/internal/bzltest"
	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
	"github.com/rulessycl/rules_sycl/toolchain/internal/features"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// outcome is the result of resolve_settings.
type outcome struct {
	Error        string
	Targets      []settings.Target
	HostFeatures []string `json:"host_features"`
}

// offloading is the result of offload.
type offloading struct {
	Features  []string
	Variables map[string]any
}

// agree checks that Starlark and Go make the same of some settings, and returns whether they are valid.
func agree(t *testing.T, twin bzltest.Module, values settings.Values, jit bool, env settings.Environment) bool {
	t.Helper()
	want := outcome{Targets: []settings.Target{}, HostFeatures: []string{}}
	resolved, err := settings.Resolve(values, jit, env)
	if err != nil {
		want.Error = err.Error()
	}
	want.Targets = append(want.Targets, resolved.Targets...)
	if resolved.Host != "" {
		want.HostFeatures = []string{features.HostFeature(resolved.Host)}
	}
	result := twin.Call(t, "resolve_settings", values, jit, env.CUDAVersion, env.CompilerVersion, env.Native, env.ISA)
	if got := bzltest.Decode[outcome](t, result); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q, jit %v, %+v:\nStarlark: %+v\nGo:       %+v", values, jit, env, got, want)
	}
	if got := bzltest.Decode[bool](t, twin.Call(t, "wants_native", values)); got != values.WantsNative() {
		t.Fatalf("%q: wants_native is %v in Starlark alone", values, got)
	}
	vendors := bzltest.Decode[[]string](t, twin.Call(t, "vendors", values))
	if err != nil {
		return false
	}

	wantVendors := []string{}
	for _, target := range resolved.Targets {
		if setting, ok := settings.DeviceSettings[target.Backend]; ok {
			wantVendors = append(wantVendors, strings.TrimSuffix(setting, "_arch"))
		}
	}
	slices.Sort(wantVendors)
	if wantVendors = slices.Compact(wantVendors); !slices.Equal(vendors, wantVendors) {
		t.Fatalf("%q: vendors are %q, but the targets are for %q", values, vendors, wantVendors)
	}

	request := features.Offload(resolved.Targets)
	variables := map[string]any{}
	for name, value := range request.Strings {
		variables[name] = value
	}
	for name, value := range request.Lists {
		variables[name] = value
	}
	wantOffload := bzltest.Decode[offloading](t, bzltest.Value(t, offloading{request.Features, variables}))
	targets, _ := result.(starlark.HasAttrs).Attr("targets")
	if got := bzltest.Decode[offloading](t, twin.Call(t, "offload", targets)); !reflect.DeepEqual(got, wantOffload) {
		t.Fatalf("%q:\nStarlark: %+v\nGo:       %+v", values, got, wantOffload)
	}
	return true
}

func loadTwin(t testing.TB) bzltest.Module { return bzltest.Load(t, "sycl/private", "settings.bzl") }

func plainEnvironment() settings.Environment {
	return settings.Environment{Native: settings.Values{}, ISA: catalogue.X86}
}

func TestStarlarkAgreesOnEverySpelling(t *testing.T) {
	twin := loadTwin(t)
	env := plainEnvironment()
	env.CUDAVersion, env.CompilerVersion = "12.9", "2025.3.2"
	for _, setting := range settings.Names {
		for _, s := range settings.Spellings(setting) {
			agree(t, twin, settings.Values{setting: {s.Text}}, true, env)
		}
	}
}

var oddWords = strings.Fields(`on OFF 0 1 native Native 80 8.0 9.0a 10.0f sm90 compute_86 sm_130 sm_81 sm_ 08 8. .8 1000
	gfx1250 gfx90b gfx9 gfx gfx90a:xnack+ gfx90a:xnack- gfx90a:xnack+:sramecc- gfx90a:xnack+:xnack- gfx1100:xnack+ gfx90a: :
	VEGA90A:XNACK+ amd_gpu_gfx950 nvidia_gpu_sm_120 35.10.0 1.2 EPYC knc spir64_gen amdgcn-amd-amdhsa %s {} "`)

func randomWord(r *rand.Rand, setting string) string {
	switch r.IntN(16) {
	case 0, 1:
		return pick(r, oddWords)
	case 2:
		return pick(r, settings.Spellings(pick(r, settings.Names))).Text
	case 3:
		word := []byte(pick(r, settings.Spellings(setting)).Text)
		word[r.IntN(len(word))] = pick(r, []byte("019af._:"))
		return string(word)
	}
	return pick(r, settings.Spellings(setting)).Text
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func TestStarlarkAgreesOnRandomSettings(t *testing.T) {
	twin := loadTwin(t)
	r := rand.New(rand.NewPCG(1, 2))
	const rounds = 600
	valid := 0
	for range rounds {
		values := settings.Values{}
		for range r.IntN(5) {
			setting := pick(r, settings.Names)
			values[setting] = append(values[setting], randomWord(r, setting))
		}
		env := settings.Environment{
			CUDAVersion:     pick(r, []string{"", "11.8", "12.6", "12.9.86", "13", "junk"}),
			CompilerVersion: pick(r, []string{"", "6.2.0", "2025.1.0", "2025.3.2", "2026.0"}),
			Native:          pick(r, []settings.Values{{}, {"cuda_arch": {"sm_90", "sm_80"}, "host_arch": {"znver3"}}}),
			ISA:             pick(r, []string{catalogue.X86, catalogue.X86, catalogue.ARM}),
		}
		if agree(t, twin, values, r.IntN(4) > 0, env) {
			valid++
		}
	}
	if valid < rounds/5 || valid > rounds*4/5 {
		t.Errorf("%d of %d samples are valid; the sample should have plenty of both kinds", valid, rounds)
	}
}

func FuzzStarlarkAgrees(f *testing.F) {
	twin := loadTwin(f)
	for _, word := range oddWords {
		for setting := range settings.Names {
			f.Add(uint8(setting), word)
		}
	}
	f.Fuzz(func(t *testing.T, setting uint8, text string) {
		values := settings.Values{settings.Names[int(setting)%len(settings.Names)]: {text}}
		if strings.ContainsFunc(text, func(r rune) bool { return r >= unicode.MaxASCII }) {
			// This interpreter folds the case of all Unicode, where Bazel's folds only ASCII.
			if _, err := settings.Resolve(values, true, plainEnvironment()); err == nil {
				t.Fatalf("%q is accepted", values)
			}
			return
		}
		agree(t, twin, values, true, plainEnvironment())
	})
}
