package convert

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// checkRoundTrip checks that flags mean the same after they have been written to a rule and Bazel has expanded and split them.
func checkRoundTrip(t *testing.T, words []string) {
	flags := cmdline.Parse(words)
	text := strings.Join(quoteFlags(flags), " ")
	if strings.Contains(strings.ReplaceAll(text, "$$", ""), "$") {
		t.Fatalf("Bazel would expand %s", text)
	}
	again, err := cmdline.Split(strings.ReplaceAll(text, "$$", "$"))
	if err != nil || !slices.Equal(cmdline.Parse(again), flags) {
		t.Fatalf("%q came back as %q: %v", words, again, err)
	}
}

func TestFlagsSurviveQuoting(t *testing.T) {
	pieces := []string{"-D", "-I", "-isystem", "-Xs", "-Xclang", "-include", "-l", "-x", "-O2", "a", "=", " ", "'", `"`, `\`, "$", "$(location x)", "\n", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		words := make([]string, random.IntN(6))
		for i := range words {
			for range 1 + random.IntN(3) {
				words[i] += pieces[random.IntN(len(pieces))]
			}
		}
		checkRoundTrip(t, words)
	}
}

func FuzzFlags(f *testing.F) {
	f.Add("-DA=\"b c\"\x00-Xs\x00-device pvc\x00-I")
	f.Fuzz(func(t *testing.T, text string) { checkRoundTrip(t, strings.Split(text, "\x00")) })
}

func TestDeviceFlags(t *testing.T) {
	for _, c := range []struct{ command, rest, settings string }{
		{"-O2 -Xs -ze-opt", "-O2 -Xsycl-target-backend=spir64 -ze-opt", ""},
		{"-fsycl-targets=spir64_gen -Xs '-device pvc,0x56a0 -options x'", "-Xsycl-target-backend=spir64_gen '-device pvc,acm_g10 -options x'", "intel_arch=pvc,acm_g10"},
		{"--offload-new-driver --offload-arch=bmg_g21", "--offload-new-driver", "intel_arch=bmg_g21"},
		{"-Xspirv-translator --spirv-ext=+all", "-Xspirv-translator --spirv-ext=+all", ""},
		{"-fsycl-targets=spir64_gen -Xs '-device *,0x1234,pvc-xt-c0'", "", ""},
		{"-fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch=sm_80", "", "cuda_arch=sm_80"},
		{"-fsycl-targets=spir64_fpga -fsycl-device-code-split=off", "-fsycl-device-code-split=off", ""},
	} {
		words, _ := cmdline.Split(c.command)
		converter := &converter{losses: map[string][]string{}}
		rest := strings.Join(quoteFlags(converter.deviceFlags(cmdline.Parse(words))), " ")
		settings := strings.TrimPrefix(strings.Join(converter.devices.Flags(), " "), "--@rules_sycl//sycl:")
		if rest != c.rest || settings != c.settings {
			t.Errorf("%s gave the flags %q and the settings %q", c.command, rest, settings)
		}
	}
}
