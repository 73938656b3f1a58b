package dpcpp

import (
	"fmt"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/driver"
)

// Nothing refers to the object that registers a library's images, so a linker
// would leave it in its archive. Each host object therefore names a symbol that
// the image object defines: the images are linked exactly when code that can
// launch them is, and alwayslink keeps its usual meaning.

// runtimeAnchors are defined by cpu_device.c, missing_adapter.c and require_device.c in sycl/private/dpcpp/runtime.
const runtimeAnchors = "rules_sycl_offer_cpu_device, rules_sycl_check_adapters, rules_sycl_require_device"

func imageAnchor(library string) string {
	return fmt.Sprintf("rules_sycl_images_%016x", hash(library))
}

// referToAnchors writes a header that makes an object depend on those symbols.
func (a *action) referToAnchors() (string, error) {
	path := a.temp("anchors.h")
	return path, writeFile(path, fmt.Sprintf("__asm__(\".globl %s, %s\");\n", imageAnchor(a.library), runtimeAnchors))
}

// defineAnchors copies an image object to the action's output, adding the symbol of each library in it.
// It also tells missing_adapter.c of NVIDIA's and AMD's code, if targets name their triples.
func (a *action) defineAnchors(object string, targets ...string) error {
	job := driver.Job{a.Tool("llvm-objcopy")}
	for _, library := range append(a.members, a.library) {
		job = append(job, "--add-symbol", imageAnchor(library)+"=.text:0,global,hidden")
	}
	for _, triple := range []string{"nvptx64", "amdgcn"} {
		if strings.Contains(strings.Join(targets, " "), triple) {
			job = append(job, "--add-symbol", "rules_sycl_holds_"+triple+"=.text:0,weak,hidden")
		}
	}
	return a.Run(job.With(object, a.output))
}

// emptyObject makes a host object without code.
func (a *action) emptyObject() (string, error) {
	source, object := a.temp("empty.c"), a.temp("empty.o")
	if err := writeFile(source, "__asm__(\".text; .byte 0\");\n"); err != nil {
		return "", err
	}
	return object, a.Run(a.hostBackend("c", source, object))
}

// hostBackend compiles a file that includes nothing to a host object.
func (a *action) hostBackend(language, input, object string) driver.Job {
	return driver.Job{a.Path, "-no-canonical-prefixes", "-fPIC", "-c", "-x", language, input, "-o", object}
}
