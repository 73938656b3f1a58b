package toolchains_test

import (
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

func TestAWrongTagIsExplained(t *testing.T) {
	for _, c := range []struct{ tags, want string }{
		{`sycl.conda(version = "")`, "sycl.conda: version is empty. Give one such as \"2025.3.2\". See the 'conda' tag at "},
		{`sycl.conda(version = "latest")`, `version "latest" is not numbers with dots between them`},
		{`sycl.conda(version = "1", packages = {"--file=a=b": "` + noDigest + `"})`, `"--file=a=b" in packages is not NAME=VERSION=BUILD`},
		{`sycl.archive(urls = [])`, "sycl.archive: urls is empty"},
		{`sycl.archive(urls = ["file:///absent/a.tar"])`, "sycl.archive: urls needs sha256"},
		{`sycl.ocloc(urls = ["file:///absent/a.tar"], sha256 = "abc")`, `"abc" is not a SHA-256`},
		{"sycl.local()\nsycl.local()", `Two SYCL toolchains are named "local"`},
		{"sycl.local(default = True)\nsycl.local(name = 'b', default = True)", "default = True, but these do: local, b"},
		{`sycl.cuda(version = "12.9", path = "/absent")`, "sycl.cuda: give only one of version and path"},
		{`sycl.cuda(archives = {"file:///absent/a.tar": "def"})`, `"def" is not a SHA-256`},
		{`sycl.cuda(urls = ["file:///absent/a.tar", "file:///absent/b.tar"])`, "For several archives, write archives = "},
		{`sycl.cuda(toolchain = "old")`, `there is no toolchain "old", only local`},
		{"sycl.rocm()\nsycl.rocm()", "sycl.rocm: an earlier tag is for the same toolchains"},
		{`sycl.test_routing(values = {"nvidia": "a"})`, `"nvidia" in values is not one of cuda, gpu, hip, intel`},
		{`sycl.conda(version = "1999.1")`, "pinned versions: 2024.2.1, 2025.1.0, 2025.2.0, 2025.3.2"},
	} {
		t.Run(c.want, func(t *testing.T) {
			bazeltest.Contains(t, refusal(t, open(t, c.tags), "//:kernel"), c.want)
		})
	}
}
