package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rulessycl/rules_sycl/toolchain/internal/image"
)

// inspection is the JSON output of inspect.
type inspection struct {
	File          string        `json:"file"`
	Architectures []string      `json:"architectures"`
	Images        []image.Image `json:"images"`
}

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "List the device images in a binary, shared library, archive or object",
		Long: `List the device images in a binary, shared library, archive or object: their
vendor, architectures, format, size and kernels. The file is read, never run.
Images in the shared libraries that it loads are not listed.`,
		Example: `  syclconfig inspect bazel-bin/app
  syclconfig inspect --json bazel-bin/libkernels.a | jq .architectures`,
		Args: cobra.ExactArgs(1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		images, err := image.ReadFile(programPath(args[0]))
		if err != nil {
			return err
		}
		result := inspection{args[0], image.Architectures(images), append([]image.Image{}, images...)}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), result)
		}
		return result.print(cmd.OutOrStdout())
	}
	return cmd
}

func (r inspection) print(w io.Writer) error {
	if len(r.Images) == 0 {
		_, err := fmt.Fprintf(w, "%s holds no SYCL device images.\n"+
			"They may be in a shared library that it loads, as is usual for a test: those of //pkg:name are in bazel-bin/pkg/libname.so. "+
			"\"syclconfig doctor\" follows those libraries.\n", r.File)
		return err
	}
	table := newTable(w)
	fmt.Fprintln(table, "IMAGE\tVENDOR\tARCHITECTURES\tFORMAT\tBYTES\tKERNELS\tNOTES")
	for i, img := range r.Images {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%d\t%s\n", i+1, img.Vendor, printable(describeCode(img)),
			img.Format, img.Size, len(img.Kernels), printable(imageNotes(img)))
	}
	if err := table.Flush(); err != nil {
		return err
	}

	// Each kernel is in one image for every target, so list it once.
	var kernels []image.Kernel
	holders := map[image.Kernel][]string{}
	for i, img := range r.Images {
		for _, k := range img.Kernels {
			if holders[k] == nil {
				kernels = append(kernels, k)
			}
			holders[k] = append(holders[k], strconv.Itoa(i+1))
		}
	}
	if len(kernels) > 0 {
		fmt.Fprintln(table, "\nIN IMAGES\tKERNEL")
	}
	for _, k := range kernels {
		fmt.Fprintf(table, "%s\t%s\n", strings.Join(holders[k], ","), printable(k.Name))
	}
	return table.Flush()
}

// describeCode gives an image's architectures, and for NVIDIA their kinds of code: "sm_80 (cubin+ptx)".
func describeCode(img image.Image) string {
	kinds := map[string][]string{}
	for _, c := range img.Code {
		kinds[c.Architecture] = append(kinds[c.Architecture], c.Kind)
	}
	var parts []string
	for _, arch := range img.Architectures {
		if img.Format == image.FormatFatbin {
			slices.Sort(kinds[arch])
			arch += " (" + strings.Join(kinds[arch], "+") + ")"
		}
		parts = append(parts, arch)
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}

func imageNotes(img image.Image) string {
	var notes []string
	if img.Member != "" {
		notes = append(notes, "in "+img.Member)
	}
	if !img.Linked {
		notes = append(notes, "not device-linked")
	}
	if img.Compressed {
		notes = append(notes, "compressed")
	}
	if len(img.Aspects) > 0 {
		notes = append(notes, "needs "+strings.Join(img.Aspects, "+"))
	}
	return cmp.Or(strings.Join(notes, ", "), "-")
}
