package link

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
)

// stateClaims gathers the claims of a library's sources and device links, and writes the archive that states them.
func (w *wrapper) stateClaims() error {
	made := claims.Set{}
	for _, path := range w.claimed {
		one := claims.Set{}
		if err := action.Load(path, &one); err != nil {
			return err
		}
		if err := made.Add(one); err != nil {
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
	if len(made) == 0 {
		return os.WriteFile(w.claims, claims.Archive(nil), 0o666)
	}
	source, output := w.Temp("claims.s"), w.Temp("claims.o")
	if err := errors.Join(action.WriteFile(source, made.Assembly()), w.Assemble("assembler", source, output)); err != nil {
		return err
	}
	object, err := os.ReadFile(output)
	return errors.Join(err, os.WriteFile(w.claims, claims.Archive(object), 0o666))
}
