package offline

import (
	"fmt"
	"path/filepath"

	"github.com/rulessycl/rules_sycl/tools/internal/cache"
	"github.com/rulessycl/rules_sycl/tools/internal/host"
)

// stubs stand in for modules that Bazel, rules_go and Gazelle depend on but
// that C++ and Go builds do not use. Each has the few files that are loaded
// all the same.
var stubs = map[string]map[string]string{
	"apple_support": nil,
	"buildozer":     nil,
	"rules_java":    nil,
	"rules_proto":   nil,
	"rules_python":  nil,
	"zlib":          nil,
	// The rules_cc that Bazel 9 needs loads this.
	"protobuf": {
		"bazel/common/BUILD.bazel":    `filegroup(name = "proto_info_bzl", srcs = ["proto_info.bzl"], visibility = ["//visibility:public"])`,
		"bazel/common/proto_info.bzl": "ProtoInfo = provider()",
	},
	"package_metadata": {
		"providers/BUILD.bazel":               `exports_files(["package_metadata_info.bzl"])`,
		"providers/package_metadata_info.bzl": "PackageMetadataInfo = provider()",
		"rules/BUILD.bazel":                   "",
		"rules/package_metadata.bzl":          "def package_metadata(name, visibility = None, **_):\n    native.filegroup(name = name, applicable_licenses = [], visibility = visibility)",
	},
}

func stubModules(h host.Host) (map[string]string, error) {
	modules := map[string]string{}
	for name, files := range stubs {
		dir, err := h.Cache.Ensure(filepath.Join("modules", name+"-stub-"+cache.Key(fmt.Sprint(files))), func(dir string) error {
			err := cache.WriteFiles(dir, map[string]string{"MODULE.bazel": fmt.Sprintf("module(name = %q)\n", name), "BUILD.bazel": ""})
			if err != nil {
				return err
			}
			return cache.WriteFiles(dir, files)
		})
		if err != nil {
			return nil, err
		}
		modules[name] = dir
	}
	return modules, nil
}
