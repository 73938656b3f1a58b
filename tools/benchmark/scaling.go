package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// The scaling row analyses generated graphs of each shape at each size.
var (
	scalingSizes  = [2]int{200, 2000}
	scalingShapes = []shape{
		// The control: what Bazel's own rules cost on the same graph.
		{name: "cc", title: "`cc_library`, each on three earlier ones", rule: "cc", deps: threeEarlier},
		{name: "graph", title: "`sycl_library`, each on three earlier ones", rule: "sycl", deps: threeEarlier},
		{name: "chain", title: "`sycl_library(rdc = True)`, in one chain", rule: "sycl", rdc: true, deps: func(i int) []int { return []int{i - 1} }},
	}
)

type shape struct {
	name, title string
	rule        string // the prefix of _library and _binary
	rdc         bool
	deps        func(library int) []int
}

func threeEarlier(i int) []int { return slices.Compact([]int{i - 1, i / 2, i / 3}) }

func (s shape) side(size int) string { return s.name + "_" + strconv.Itoa(size) }

func scalingSides() []string {
	var sides []string
	for _, s := range scalingShapes {
		for _, size := range scalingSizes {
			sides = append(sides, s.side(size))
		}
	}
	return sides
}

// buildFile returns a package of libraries, each with a source and a header,
// and a binary named top above them. Analysis does not need the files to exist.
func (s shape) buildFile(size int) string {
	var text strings.Builder
	source := map[string]string{"cc": "@rules_cc//cc:defs.bzl", "sycl": "@rules_sycl//sycl:defs.bzl"}[s.rule]
	fmt.Fprintf(&text, "load(%q, \"%s_binary\", \"%[2]s_library\")\n", source, s.rule)
	for i := range size {
		fmt.Fprintf(&text, `%s_library(name = "l%d", srcs = ["l%[2]d.cpp"], hdrs = ["l%[2]d.hpp"], deps = [`, s.rule, i)
		for _, dep := range s.deps(i) {
			if i > 0 {
				fmt.Fprintf(&text, `":l%d", `, dep)
			}
		}
		if s.rdc {
			text.WriteString("], rdc = True)\n")
		} else {
			text.WriteString("])\n")
		}
	}
	fmt.Fprintf(&text, "%s_binary(name = \"top\", srcs = [\"top.cpp\"], deps = [\":l%d\"])\n", s.rule, size-1)
	return text.String()
}

// scaling measures loading and analysing one graph. Value is the heap that it
// keeps. A graph of one library goes first, so that toolchains do not count.
func (b *bench) scaling(side string) (sample, error) {
	i := slices.Index(scalingSides(), side)
	graph, size := scalingShapes[i/len(scalingSizes)], scalingSizes[i%len(scalingSizes)]
	analyse := func(size int) (sample, error) {
		pkg := ownPackage + "/" + graph.side(size)
		if err := cache.WriteFiles(b.bazel.sources, map[string]string{pkg + "/BUILD.bazel": graph.buildFile(size)}); err != nil {
			return sample{}, err
		}
		s, _, err := b.bazel.buildTargets(b.base, "--nobuild", "//"+pkg+":top")
		if err == nil {
			s.Value, err = b.bazel.heap()
		}
		return s, err
	}

	// The first round warms the JVM, whose compiler would otherwise favour the larger graph.
	var before, after sample
	for range 2 {
		err := b.bazel.clean()
		if err == nil {
			before, err = analyse(1)
		}
		if err == nil {
			after, err = analyse(size)
		}
		if err != nil {
			return sample{}, err
		}
	}
	after.Value -= before.Value
	return after, nil
}

var heapSize = regexp.MustCompile(`(\d+)MB`)

// heap returns the bytes that Bazel's server holds after a garbage collection.
func (b *bazel) heap() (float64, error) {
	output, err := host.Output(b.command(slices.Concat([]string{"info"}, b.flags, []string{"used-heap-size-after-gc"})...))
	if err != nil {
		return 0, err
	}
	megabytes, err := numbers(heapSize, output)
	return sum(megabytes) * 1e6, err
}
