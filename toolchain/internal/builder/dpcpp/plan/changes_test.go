package plan

import (
	"strings"
	"testing"
)

func job(text string) Job { return strings.Fields(text) }

func TestWhatIsChangedInAJob(t *testing.T) {
	const aspects = " -D__SYCL_ALL_DEVICES_HAVE_fp64__=1 -D__SYCL_ANY_DEVICE_HAS_fp16__=1"
	for _, test := range []struct{ name, stock, want string }{
		{
			"a SPIR-V pass",
			"cc -triple spir64 -fsycl-is-device -fsycl-int-header=h -fsycl-int-footer=f -fsycl-unique-prefix=uid1 -emit-llvm-uselists -fenable-sycl-dae -DMINE" + aspects,
			"cc -triple spir64 -fsycl-is-device -fenable-sycl-dae -DMINE",
		},
		{
			"an NVIDIA pass",
			"cc -triple nvptx64-nvidia-cuda -fsycl-is-device -fenable-sycl-dae -D__SYCL_TARGET_NVIDIA_GPU_SM_80__" + aspects,
			"cc -triple nvptx64-nvidia-cuda -fsycl-is-device -D__SYCL_TARGET_NVIDIA_GPU_SM_80__",
		},
		{
			"the host pass",
			"cc -fsycl-is-host -fembed-offload-object=o --dependent-lib=sycl-devicelib-host -D__SYCL_TARGET_NVIDIA_GPU_SM_80__ -O2" + aspects,
			"cc -fsycl-is-host -O2",
		},
	} {
		if got := strings.Join(changed(job(test.stock)), " "); got != test.want+" "+AnyAspectDefine {
			t.Errorf("%s became %s", test.name, got)
		}
	}
}

func TestASourcesOwnLevelOfOptimizationUndoesFastbuilds(t *testing.T) {
	const fastbuild = "-O2 -U__OPTIMIZE__ -D__NO_INLINE__ -fsycl-range-rounding=disable -g"
	for added, want := range map[string]string{"": fastbuild, "-DA": fastbuild + " -DA", "-DA -O3": "-O2 -g -DA -O3"} {
		if got := strings.Join(WithSourceFlags(job(fastbuild), job(added)), " "); got != want {
			t.Errorf("with %q got %q, want %q", added, got, want)
		}
	}
}

func TestDeviceHeadersComeBeforeTheSystems(t *testing.T) {
	const want = "cc -cc1 -internal-isystem ours -internal-isystem system"
	if got := strings.Join(job("cc -cc1 -internal-isystem system").WithDeviceHeaders("ours"), " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
