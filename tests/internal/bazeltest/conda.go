package bazeltest

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// Conda installs packages from conda-forge, once for each name, and returns the directory that holds their bin, include and lib.
func Conda(t testing.TB, name string, packages ...string) string {
	t.Helper()
	prefix := Scratch("conda/" + name)
	if exists(prefix + ".done") {
		return prefix
	}
	if err := os.RemoveAll(prefix); err != nil {
		t.Fatal(err)
	}
	install := exec.Command(CondaClient(t), append([]string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}, packages...)...)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", install, err, output)
	}
	if err := os.WriteFile(prefix+".done", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	return prefix
}

// CondaClient returns the path of the machine's conda client.
func CondaClient(t testing.TB) string {
	t.Helper()
	for _, name := range []string{cmp.Or(os.Getenv("RULES_SYCL_CONDA"), "micromamba"), "mamba", "conda"} {
		if client, err := exec.LookPath(name); err == nil {
			return client
		}
	}
	t.Fatal("no conda client")
	return ""
}
