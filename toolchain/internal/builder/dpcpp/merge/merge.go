package merge

import (
	"fmt"
	"slices"
)

// containers holds, by wrapper flag, how a vendor's code is put into one image.
var containers = map[string]func([][]byte) ([]byte, error){
	"-target=nvptx64": joinFatbins,
	"-target=amdgcn":  joinBundles,
}

// Links joins the results of several links for one target, or returns nil if there are none.
// The kernel of a template may be in many of them, and only the first then offers it.
func Links(links []*Images) *Images {
	if len(links) == 0 {
		return nil
	}
	joined, offered := &Images{Flags: links[0].Flags}, map[string]bool{}
	for _, images := range links {
		var added []string
		for _, module := range images.Modules {
			symbols := slices.DeleteFunc(slices.Clone(module.Symbols), func(name string) bool { return offered[name] })
			if len(symbols) > 0 || len(module.Symbols) == 0 {
				joined.Modules, added = append(joined.Modules, Module{module.Code, module.Properties, symbols}), append(added, symbols...)
			}
		}
		for _, name := range added {
			offered[name] = true
		}
	}
	return joined
}

// Targets merges the NVIDIA targets into one and the AMD targets into another.
// The rest, among which the runtime does choose, stay as they are.
func Targets(targets []*Images) ([]*Images, error) {
	var result []*Images
	for _, images := range targets {
		group := slices.DeleteFunc(slices.Clone(targets), func(other *Images) bool { return vendor(other) != vendor(images) })
		if vendor(images) == "" || len(group) == 1 {
			result = append(result, images)
		} else if images == group[0] {
			modules, err := mergeModules(group)
			if err != nil {
				return nil, err
			}
			result = append(result, &Images{Flags: images.Flags, Modules: modules})
		}
	}
	return result, nil
}

func vendor(images *Images) string {
	if i := slices.IndexFunc(images.Flags, func(flag string) bool { return containers[flag] != nil }); i >= 0 {
		return images.Flags[i]
	}
	return ""
}

// A part is one architecture's share of a merged module.
type part struct {
	target string
	module *Module
}

// mergeModules gives one module for each set of kernels that lie together in
// every architecture. Architectures normally split a library in the same way.
// Where they do not, as when a kernel uses fp16 on only one of them, a module's
// code appears in several images, each of which offers some of its kernels.
func mergeModules(targets []*Images) ([]Module, error) {
	var symbols []string
	homes := map[string][]part{}
	for _, images := range targets {
		for i := range images.Modules {
			module := &images.Modules[i]
			names := module.Symbols
			if len(names) == 0 {
				names = []string{""} // holds only device globals
			}
			for _, symbol := range names {
				if homes[symbol] == nil {
					symbols = append(symbols, symbol)
				}
				homes[symbol] = append(homes[symbol], part{images.Target, module})
			}
		}
	}

	var modules []Module
	var parts [][]part
	moduleOf := map[string]int{}
	for _, symbol := range symbols {
		key := fmt.Sprint(homes[symbol])
		i, ok := moduleOf[key]
		if !ok {
			i, moduleOf[key] = len(modules), len(modules)
			modules, parts = append(modules, Module{}), append(parts, homes[symbol])
		}
		if symbol != "" {
			modules[i].Symbols = append(modules[i].Symbols, symbol)
		}
	}

	for i := range modules {
		var codes [][]byte
		for _, part := range parts[i] {
			codes = append(codes, part.module.Code)
		}
		var err error
		if modules[i].Code, err = containers[vendor(targets[0])](codes); err != nil {
			return nil, err
		}
		if modules[i].Properties, err = mergeProperties(parts[i], modules[i].Symbols); err != nil {
			return nil, err
		}
	}
	return modules, nil
}
