package link

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
)

// stateClaims adds those of the sources to a library's claims, and writes the archive that states them.
func (w *wrapper) stateClaims(made claims.Set) error {
	for _, path := range w.claimed {
		if err := made.Load(path); err != nil {
			return fmt.Errorf("%s: %w", w.Label, err)
		}
	}
	var scoped, copiers []string
	for _, text := range slices.Sorted(maps.Keys(made)) {
		if rest, ok := strings.CutPrefix(text, claims.ScopedPrefix); ok {
			name, _, _ := strings.Cut(rest, ";")
			scoped = append(scoped, name)
		} else if source, ok := strings.CutPrefix(text, claims.HostCopy); ok {
			copiers = append(copiers, source)
			delete(made, text)
		}
	}
	if len(copiers) > 0 && len(w.imageKinds) > 1 {
		return fmt.Errorf("%s copies to or from a device_image_scope global on the host, and %s is built for %s.\n"+
			"The runtime looks for such a global in only one kind of image, so the copy would fail on the other devices. "+
			"Build for one kind, for example one vendor with jit = False, or remove device_image_scope from %s",
			copiers[0], w.Label, strings.Join(w.imageKinds, " and "), cmp.Or(strings.Join(scoped, " or "), "the global"))
	}
	var object []byte
	if len(made) > 0 {
		source, output := w.Temp("claims.s"), w.Temp("claims.o")
		err := action.WriteFile(source, made.Assembly())
		if err == nil {
			err = w.Assemble("assembler", source, output)
		}
		if err != nil {
			return err
		}
		if object, err = os.ReadFile(output); err != nil {
			return err
		}
	}
	return os.WriteFile(w.claims, claims.Archive(object), 0o666)
}
