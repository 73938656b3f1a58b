// Checkimages is the program behind sycl_images_test. It compares the device
// images in some files with the expectation that the rule wrote for it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

// expectation is what sycl/private/rules/images_test.bzl writes.
type expectation struct {
	Target string   `json:"target"`
	Files  []string `json:"files"`
	// Architectures is nil if they are not checked.
	Architectures []string `json:"architectures"`
	Limits        *limits  `json:"limits"`
}

func main() {
	if err := run(os.Getenv("RULES_SYCL_EXPECTED_IMAGES")); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func run(path string) error {
	if path == "" {
		return errors.New("start this program with bazel test or bazel run")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var want expectation
	if err := json.Unmarshal(data, &want); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var images []image.Image
	var kernels []image.Usage
	for _, file := range want.Files {
		found, err := image.ReadFile(file)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			fmt.Printf("%s: %s\n", file, list(image.Architectures(found)))
		}
		images = append(images, found...)
		if want.Limits != nil && len(found) > 0 {
			measured, err := image.MeasureFile(file)
			if err != nil {
				return err
			}
			kernels = append(kernels, measured.Kernels...)
		}
	}
	var errs []error
	if want.Architectures != nil {
		errs = append(errs, want.check(images))
	}
	if want.Limits != nil {
		errs = append(errs, want.Limits.check(kernels))
	}
	return errors.Join(errs...)
}

func (want expectation) check(images []image.Image) error {
	// No device can run bitcode that still awaits its device link.
	got := image.Architectures(slices.DeleteFunc(images, func(img image.Image) bool { return !img.Linked }))
	missing, unexpected := without(want.Architectures, got), without(got, want.Architectures)
	if len(missing)+len(unexpected) == 0 {
		return nil
	}
	return fmt.Errorf("%s ships other architectures than expected\n  missing:    %s\n  unexpected: %s\n  it ships:   %s\n"+
		"Change the test's architectures, or the settings and attributes that the target is built with",
		want.Target, list(missing), list(unexpected), list(got))
}

func without(all, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(excluded, s) })
}

func list(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
