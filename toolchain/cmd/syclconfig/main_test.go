package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// syclconfig runs one command line in this process.
func syclconfig(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errOut bytes.Buffer
	code = run(t.Context(), args, &out, &errOut)
	return out.String(), errOut.String(), code
}

func TestExitCodes(t *testing.T) {
	for _, test := range []struct {
		name    string
		args    []string
		result  error
		code    int
		message string
	}{
		{"success", []string{"try"}, nil, 0, ""},
		{"failure", []string{"try"}, errors.New("it broke"), exitFailure, "syclconfig: it broke\n"},
		{"wrong setting", []string{"try"}, fmt.Errorf("x: %w", usageError{errors.New("no such value")}), exitUsage, "no such value"},
		{"unknown command", []string{"tyr"}, nil, exitUsage, "Did you mean this?"},
		{"unknown flag", []string{"try", "--nope"}, nil, exitUsage, "syclconfig try --help"},
		{"extra argument", []string{"try", "x"}, nil, exitUsage, "syclconfig try --help"},
	} {
		t.Run(test.name, func(t *testing.T) {
			root := newRootCommand([]*cobra.Command{{
				Use:  "try",
				Args: cobra.NoArgs,
				RunE: func(*cobra.Command, []string) error { return test.result },
			}})
			var stderr bytes.Buffer
			root.SetErr(&stderr)
			root.SetArgs(test.args)
			if code := execute(t.Context(), root); code != test.code {
				t.Errorf("exit code %d, want %d", code, test.code)
			}
			if !strings.Contains(stderr.String(), test.message) {
				t.Errorf("stderr %q lacks %q", stderr.String(), test.message)
			}
		})
	}
}

func TestVersion(t *testing.T) {
	stdout, _, code := syclconfig(t, "--version")
	if want := "syclconfig version " + versionString() + "\n"; code != 0 || stdout != want {
		t.Errorf("got %q and exit code %d, want %q and 0", stdout, code, want)
	}
}

func TestEveryCommandHasAnExampleAndJSON(t *testing.T) {
	for _, cmd := range commands() {
		if cmd.Short == "" || !strings.Contains(cmd.Example, "syclconfig "+cmd.Name()) {
			t.Errorf("%s has no summary or no example", cmd.Name())
		}
		if cmd.Flags().Lookup("json") == nil {
			t.Errorf("%s has no --json", cmd.Name())
		}
	}
}

func TestRelativePathsStartWhereBazelWasCalled(t *testing.T) {
	t.Setenv("BUILD_WORKING_DIRECTORY", "/project/sub")
	for path, want := range map[string]string{"bin/app": "/project/sub/bin/app", "/bin/app": "/bin/app"} {
		if got := userPath(path); got != want {
			t.Errorf("userPath(%q) = %q, want %q", path, got, want)
		}
	}
}
