package link

import (
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// progress starts the lines that the tools of a device link print on every run.
var progress = []string{
	"Build succeeded",
	"Compilation from IR",
	"Device name:",
	"Driver version:",
	"OpenCL C version:",
	"OpenCL program binary file was successfully created",
	"OpenCL program was successfully created",
	"Platform name:",
	"Setting target CPU architecture",
	"Using build options:",
	"llvm-foreach: adjusted number of threads",
	// The new offload driver's.
	"clang-linker-wrapper: warning: Compatible SYCL device library",
	"clang: warning: -Wl,--save-temps",
	"fatbinary warning : option 'image'",
}

// worthShowing returns what a successful device link printed, less its progress and
// its reports of the functions that CUDA's driver defines. Warnings are left,
// and whatever a flag asked for.
func worthShowing(messages string) string {
	var shown strings.Builder
	for line := range strings.Lines(messages) {
		text := strings.TrimSpace(line)
		if text != "" && !plan.HasPrefix(text, progress...) && !strings.Contains(text, "Undefined function ") {
			shown.WriteString(line)
		}
	}
	return shown.String()
}
