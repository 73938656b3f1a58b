package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// report prints all that has been measured as Markdown tables.
func report(w io.Writer, r *results) error {
	var out strings.Builder
	c := r.Conditions
	fmt.Fprintf(&out, "Targets %s; adding %s; `host_arch` to %s; %d jobs on %s.\n", c.Targets, c.Add, c.HostArch, c.Jobs, hardware())
	for _, tool := range slices.Sorted(maps.Keys(r.Versions)) {
		fmt.Fprintf(&out, "- %s %s\n", tool, r.Versions[tool])
	}
	if c.BazelFlags != "" {
		fmt.Fprintf(&out, "- Bazel flags: `%s`\n", c.BazelFlags)
	}

	var builds, outputs, path, scaling, once [][]string
	for _, row := range rows {
		first, hasFirst := r.median(row.name + "/" + row.sides[0])
		second, hasSecond := r.median(row.name + "/" + row.sides[1])
		switch {
		case row.name == "scaling":
			scaling = scalingLines(r)
		case row.name == "mechanisms":
		case !hasFirst || !hasSecond:
		case row.name == "kernel-time":
			stock, ours := r.fastest(row.name+"/"+sideCMake), r.fastest(row.name+"/"+sideBazel)
			outputs = append(outputs, []string{row.title, milliseconds(stock), milliseconds(ours), percent(ours, stock)})
			if again := r.fastest(row.name + "/" + sideControl); again > 0 {
				outputs = append(outputs, []string{"its noise: CMake's programs on both sides", milliseconds(stock), milliseconds(again), percent(again, stock)})
			}
		case row.name == "image-size":
			outputs = append(outputs, []string{row.title, fmt.Sprintf("%.0f bytes", first.Value), fmt.Sprintf("%.0f bytes", second.Value), percent(second.Value, first.Value)})
		case row.name == "critical-path":
			path = append(path, []string{row.title, seconds(second.Value), seconds(first.Value), ratio(first.Value, second.Value)})
		default:
			builds = append(builds, []string{row.title, seconds(first.Wall), seconds(second.Wall), ratio(first.Wall, second.Wall),
				seconds(first.CPU), seconds(second.CPU), ratio(first.CPU, second.CPU), megabytes(first.Memory), megabytes(second.Memory)})
		}
	}
	for _, cost := range oneTimeCosts {
		if s, ok := r.median("once/" + cost.name); ok {
			once = append(once, []string{cost.title, seconds(s.Wall), seconds(s.CPU), megabytes(s.Memory)})
		}
	}
	table(&out, "Build|CMake wall|Bazel wall|Speed-up|CMake CPU|Bazel CPU|CPU ratio|CMake peak memory|Bazel peak memory", builds)
	table(&out, "Bazel without|Clean wall|Against all features|Edit wall|Against all features", mechanismLines(r))
	table(&out, "With enough workers|spir64 alone|All targets|Ratio", path)
	table(&out, "Result|CMake|Bazel|Difference", outputs)
	table(&out, "One-time cost|Wall|CPU|Peak memory", once)
	table(&out, fmt.Sprintf("Analysis|Wall for %d|Wall for %d|Growth|Heap for %[1]d|Heap for %[2]d|Growth", scalingSizes[0], scalingSizes[1]), scaling)
	_, err := io.WriteString(w, out.String())
	return err
}

func mechanismLines(r *results) [][]string {
	clean, _ := r.median("clean/" + sideBazel)
	edit, _ := r.median("edit/" + sideBazel)
	var lines [][]string
	for _, feature := range mechanisms {
		if s, ok := r.median("mechanisms/" + feature); ok {
			lines = append(lines, []string{"`" + feature + "`", seconds(s.Wall), percent(s.Wall, clean.Wall), seconds(s.Value), percent(s.Value, edit.Wall)})
		}
	}
	return lines
}

func scalingLines(r *results) [][]string {
	var lines [][]string
	for _, s := range scalingShapes {
		small, hasSmall := r.median("scaling/" + s.side(scalingSizes[0]))
		large, hasLarge := r.median("scaling/" + s.side(scalingSizes[1]))
		if hasSmall && hasLarge {
			lines = append(lines, []string{s.title, seconds(small.Wall), seconds(large.Wall), ratio(large.Wall, small.Wall),
				megabytes(small.Value), megabytes(large.Value), ratio(large.Value, small.Value)})
		}
	}
	return lines
}

func table(out *strings.Builder, header string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	columns := strings.Split(header, "|")
	fmt.Fprintf(out, "\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for _, cells := range lines {
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
}

func seconds(s float64) string       { return fmt.Sprintf("%.1f s", s) }
func milliseconds(s float64) string  { return fmt.Sprintf("%.1f ms", s*1e3) }
func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }

func ratio(a, b float64) string {
	if b <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", a/b)
}

func percent(a, b float64) string {
	if b <= 0 {
		return "-"
	}
	return fmt.Sprintf("%+.1f%%", (a/b-1)*100)
}

func hardware() string {
	description := fmt.Sprintf("%d cores", runtime.NumCPU())
	info, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		description += " of " + string(model[1])
	}
	return description
}
