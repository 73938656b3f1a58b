package pch

import (
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// Flags of the driver or of a pass that a precompiled header need not share. Any
// other flag must be the same, and the compiler checks once more when it loads the header.
var (
	// What these do to the header is left to the preprocessor to say.
	directoryFlags = []string{"-iquote", "-I", "-isystem", "-idirafter"}
	macroFlags     = []string{"-D", "-U"}
	includeFlags   = []string{"-include", "-imacros"}

	neutralPairs = []string{"-main-file-name", "-full-main-file-name", "-ferror-limit", "-ftemplate-backtrace-limit", "-fmacro-backtrace-limit",
		"-fconstexpr-backtrace-limit", "-mllvm", "-dwarf-debug-flags", "-record-command-line"}
	neutralFlags = []string{"-w", "-g", "-pipe", "-v"}

	neutralPrefixes = []string{
		// Messages.
		"-W", "-R", "-pedantic", "-ferror-limit=", "-fcolor-diagnostics", "-fdiagnostics-", "-fno-diagnostics-", "-fmessage-length",
		"-fansi-escape-codes", "-fno-caret-diagnostics", "-fno-show-", "-fno-spell-checking", "-ftime-report",
		// Code generation, which happens in the pass.
		"-vectorize-", "-funroll-loops", "-fno-unroll-loops", "-floopopt-pipeline=", "-mframe-pointer=", "-fno-omit-frame-pointer",
		"-ffunction-sections", "-fdata-sections", "-relaxed-aliasing", "-fno-strict-aliasing", "-fno-plt",
		"-debug-info-kind=", "-dwarf-version=", "-debugger-tuning=", "-gno-column-info",
	}
)

// significant returns the flags that shape a precompiled header.
func significant(flags []string) []string {
	judged := slices.Concat(directoryFlags, macroFlags)
	kept := plan.Job(flags).WithoutPairs(slices.Concat(judged, includeFlags, neutralPairs)...).Without(slices.Concat(judged, neutralPrefixes)...)
	kept = slices.DeleteFunc(kept, func(flag string) bool { return slices.Contains(neutralFlags, flag) })
	for i, flag := range kept {
		if flag == "-O" || flag == "-O1" || flag == "-O3" {
			kept[i] = "-O2" // the front end knows only whether it optimizes
		}
	}
	return kept
}

// directories returns the user's include directories, in the order of the search.
func directories(options plan.Job) []string {
	var dirs []string
	for _, flag := range directoryFlags {
		for i, word := range options {
			if i > 0 && options[i-1] == flag {
				dirs = append(dirs, word)
			} else if dir, joined := strings.CutPrefix(word, flag); joined && dir != "" {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// CheckFlags says how the flags of a pass differ from the header's, if that matters.
func (x *Index) CheckFlags(c *plan.Compiler, options plan.Job) *Refusal {
	mine, its := significant(options), x.Options
	if slices.Equal(mine, its) {
		return nil
	}
	// The driver's flags are the ones that the user knows.
	extra, missing := differences(c.Flags, x.Flags)
	if extra == "" && missing == "" {
		extra, missing = differences(mine, its)
	}
	switch {
	case extra != "" && missing != "":
		return refuse(shareFlags, "the pass has %s and the header was precompiled with %s", extra, missing)
	case extra != "":
		return refuse(shareFlags, "the pass has %s and the header was precompiled without", extra)
	case missing != "":
		return refuse("Add that flag to the copts of the target.", "the header was precompiled with %s and the pass is without", missing)
	}
	return refuse(shareFlags, "the pass has the header's flags in another order")
}

// differences returns the significant flags that only a has, and those that only b has.
func differences(a, b []string) (onlyA, onlyB string) {
	only := func(these, those []string) string {
		shaping, others := significant(these), significant(those)
		return strings.Join(slices.DeleteFunc(slices.Clone(these), func(flag string) bool {
			same := significant([]string{flag})
			return len(same) == 0 || !slices.Contains(shaping, same[0]) || slices.Contains(others, same[0])
		}), " ")
	}
	return only(a, b), only(b, a)
}

func isForDevice(options plan.Job) bool {
	return slices.Contains(options, "-fsycl-is-device")
}
