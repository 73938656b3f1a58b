package doctor

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/detect"
	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
	"github.com/rulessycl/rules_sycl/toolchain/internal/settings"
)

// machine is what the SYCL runtime and the operating system say of this computer.
type machine struct {
	runtimeDir string
	// listError is set if the runtime could not be asked.
	listError error
	devices   []Device
	adapters  []Adapter
	hardware  settings.Values
	cpuFlags  []string
	// filter is the assignment in the environment that hides devices, if any.
	filter string
}

// A gpuVendor says how the runtime reaches one vendor's GPUs.
type gpuVendor struct {
	vendor, name, setting, adapter, driver string
}

var gpuVendors = []gpuVendor{
	{image.VendorNVIDIA, "NVIDIA", settings.CUDAArch, "cuda", "NVIDIA's driver (libcuda.so.1); nvidia-smi must list the GPU"},
	{image.VendorAMD, "AMD", settings.HIPArch, "hip", "ROCm's HIP runtime (libamdhip64.so), and join the group that owns /dev/kfd"},
	{image.VendorIntel, "Intel", settings.IntelArch, "level_zero", "Intel's compute runtime (libze_intel_gpu.so.1), and join the group that owns /dev/dri/renderD*"},
}

var cpuFlagsLine = regexp.MustCompile(`(?m)^flags\s*: (.*)`)

func probeMachine(ctx context.Context, runtime syclRuntime) machine {
	m := machine{hardware: detect.Machine{}.Native(ctx)}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := cpuFlagsLine.FindSubmatch(info); match != nil {
		m.cpuFlags = strings.Fields(string(match[1]))
	}
	for _, name := range []string{"ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_ALLOWLIST"} {
		if value := os.Getenv(name); value != "" {
			m.filter = name + "=" + value
		}
	}

	m.ask(ctx, runtime)
	return m
}

// ask fills in the devices and adapters that sycl-ls lists. Without sycl-ls, it lists the adapters' files.
func (m *machine) ask(ctx context.Context, runtime syclRuntime) {
	m.runtimeDir = runtime.dir
	if runtime.syclLs == "" {
		m.adapters, m.listError = runtime.adapterFiles(), errNoSyclLs
		return
	}
	m.devices, m.adapters, m.listError = runtime.list(ctx)
}

func (r *Report) checkMachine(m machine) {
	r.Adapters, r.Devices = append(r.Adapters, m.adapters...), append(r.Devices, m.devices...)
	r.Runtime, r.RuntimeAsked = m.runtimeDir, m.listError == nil
	unfilter := fmt.Sprintf("Unset or change %s, which hides devices.", m.filter)
	switch {
	case m.listError == errNoSyclLs && r.Toolchain == nil && !r.Healthy():
		r.add(Warning, "The SYCL runtime was not asked for its devices, because of the error above.", "Mend that, and run this again.")
	case m.listError == errNoSyclLs:
		r.add(Warning, "The SYCL runtime was not asked for its devices, as there is no sycl-ls.",
			"Name a program that these rules built, or use a workspace whose compiler has sycl-ls, or put that tool on PATH.")
	case m.listError != nil:
		r.add(Error, fmt.Sprintf("The SYCL runtime fails while it lists devices: %v", m.listError),
			"A driver is broken. Find which by setting ONEAPI_DEVICE_SELECTOR to opencl:*, level_zero:*, cuda:* and hip:* in turn.")
	case len(m.devices) == 0 && m.filter != "":
		r.add(Error, "The SYCL runtime sees no device.", unfilter)
	case len(m.devices) == 0:
		r.add(Error, "The SYCL runtime sees no device.",
			"Install a GPU's driver or Intel's OpenCL CPU runtime, which sycl.conda includes, and name its libintelocl.so in OCL_ICD_FILENAMES.")
	}

	for _, a := range m.adapters {
		if a.Fatal {
			r.add(Error, fmt.Sprintf("The %s adapter stops every program that loads it: %s", a.Name, a.Error),
				fmt.Sprintf("Repair its driver, or replace %s with one that matches this runtime. ONEAPI_DEVICE_SELECTOR can name another backend meanwhile.", a.Path))
		}
	}

	for _, v := range gpuVendors {
		if slices.ContainsFunc(m.devices, func(d Device) bool { return d.Vendor == v.vendor }) {
			continue
		}
		present := m.hardware[v.setting]
		for _, arch := range present {
			r.Devices = append(r.Devices, Device{Name: v.name + " GPU", Vendor: v.vendor, Architecture: arch})
		}
		adapter := Adapter{Name: v.adapter}
		if i := slices.IndexFunc(m.adapters, func(a Adapter) bool { return a.Name == v.adapter }); i >= 0 {
			adapter = m.adapters[i]
		}
		absent := adapter == Adapter{Name: v.adapter} && m.filter == ""

		// If the runtime was not asked, only the lack of a file is known.
		if adapter.Fatal || m.listError != nil && !(absent && m.listError == errNoSyclLs && m.runtimeDir != "") {
			continue
		}
		addAdapter := fmt.Sprintf("Get libur_adapter_%s.so.0 for this version of the runtime, and list it in the adapters of the toolchain in MODULE.bazel. "+
			"docs/devices.md of rules_sycl says where to get or how to build it.", v.adapter)
		unseen := fmt.Sprintf("This machine has an %s GPU (%s) that the SYCL runtime does not see", v.name, strings.Join(present, ", "))
		switch {
		case present == nil:
			if absent && r.Toolchain != nil && r.Toolchain.buildsFor(v.vendor) {
				r.add(Warning, fmt.Sprintf("The build is for %s GPUs, but the SYCL runtime has no %s adapter to run on them.", v.name, v.adapter), addAdapter)
			}
		case absent:
			r.add(Warning, fmt.Sprintf("%s: it has no %s adapter.", unseen, v.adapter), addAdapter)
		case adapter.Error != "":
			r.add(Warning, fmt.Sprintf("%s: its %s adapter does not load: %s", unseen, v.adapter, adapter.Error),
				fmt.Sprintf("Put the library that it names on LD_LIBRARY_PATH, or install %s.", v.driver))
		case m.filter != "":
			r.add(Warning, unseen+".", unfilter)
		default:
			r.add(Warning, unseen+".", fmt.Sprintf("Install %s.", v.driver))
		}
	}
}
