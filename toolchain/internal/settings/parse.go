package settings

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// BareTriples maps the -fsycl-targets entries that mean nothing without an
// architecture to the setting that takes one.
var BareTriples = map[string]string{
	catalogue.AMD.Triple():        HIPArch,
	catalogue.Intel.Triple():      IntelArch,
	catalogue.Intel.ShortTriple(): IntelArch,
}

// parse returns the canonical names that a setting's raw items ask for, sorted
// and each once.
func parse(setting string, items []string, env Environment) ([]string, error) {
	var off, on []string
	for _, word := range words(items) {
		if slices.Contains(OffWords, lower(word)) {
			off = append(off, word)
		} else {
			on = append(on, word)
		}
	}
	var names []string
	for _, word := range on {
		more, err := parseWord(setting, word, env)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	if len(off) > 0 && len(on) > 0 {
		return nil, complain("off_and_on", setting, off[0], on[0])
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func parseWord(setting, word string, env Environment) ([]string, error) {
	wording := Wordings[setting]
	spelled := []string{word}
	if lower(word) == "native" {
		if wording.NoNative != "" {
			return nil, complain("no_native", setting, word, wording.NoNative)
		}
		if spelled = env.Native[setting]; len(spelled) == 0 {
			return nil, complain("not_detected", setting, wording.Hardware, setting, wording.Example, wording.Probe)
		}
	}
	var names []string
	for _, word := range spelled {
		name := Canonical(setting, word)
		if slices.Contains(OnWords, lower(word)) {
			if wording.NoDefault != "" {
				return nil, complain("no_default", setting, word, wording.NoDefault)
			}
			name = map[string]string{CUDAArch: AnyNVIDIA, CPUArch: cpuPrefix + catalogue.DefaultCPU}[setting]
		}
		switch name {
		case "":
			return nil, explain(setting, word)
		case AnyNVIDIA:
			name = lowestNVIDIA(env.CUDAVersion)
		}
		names = append(names, strings.Split(name, ",")...)
	}
	return names, nil
}

// lowestNVIDIA returns the default architecture, or the first after it that the toolkit has.
func lowestNVIDIA(cudaVersion string) string {
	devices := catalogue.DevicesOf(catalogue.NVIDIA)
	first := slices.IndexFunc(devices, func(d catalogue.Device) bool { return d.Name == catalogue.DefaultNVIDIA })
	for _, d := range devices[first:] {
		if !removed(d.CUDA, cudaVersion) {
			return d.Name
		}
	}
	return catalogue.DefaultNVIDIA
}

// explain says why a word is not a value of a setting.
func explain(setting, word string) error {
	key := lower(word)
	switch setting {
	case HostArch:
		for _, retired := range catalogue.RetiredHosts() {
			if lower(retired.Name) == key {
				return complain("retired", word, retired.Advice)
			}
		}
	case HIPArch:
		head, _, _ := strings.Cut(strings.TrimPrefix(key, "amd_gpu_"), ":")
		if processor, modes := amdProcessorModes(head); len(modes) > 0 {
			return complain("amd_mode", word, processor, sentence("has_modes", strings.Join(modes, " and ")))
		} else if processor != "" {
			return complain("amd_mode", word, processor, sentence("no_modes"))
		}
	case Targets:
		if owner, ok := BareTriples[key]; ok {
			return complain("bare_triple", word, TargetNamed(Wordings[owner].Example).Alias(), owner)
		}
	}
	for _, other := range Owners {
		if Canonical(other, word) != "" {
			return complain("misplaced", setting, word, Wordings[setting].Kind, other, word)
		}
	}
	if setting == CUDAArch {
		key = smForm(key)
	}
	return complain("unknown", setting, word, Wordings[setting].Kind, nearest(setting, key))
}

// Owners is the order in which settings are offered for a misplaced value. SKX
// and its like are known to several, and most often mean the host.
var Owners = []string{CUDAArch, HIPArch, HostArch, IntelArch, CPUArch, Targets}
