"""The repository of an installed AdaptiveCpp.

The module extension declares one for each `sycl.adaptivecpp` tag. It finds the installation, asks acpp
how it links, and writes a BUILD file with the rule of toolchain.bzl.
"""

load("//sycl/private/repositories:source.bzl", "SOURCE_ATTRS", "describe", "fetch_source", "usual_places", "watch", "write_build")

visibility("//sycl/...")

_REQUIRED_FILES = ["bin/acpp", "include/AdaptiveCpp/sycl/sycl.hpp", "lib/libacpp-rt.so"]

# Only an AdaptiveCpp with the generic compiler has this. Its plugin for Clang, lib/libacpp-clang.so,
# is no sign of it: an AdaptiveCpp that was built as a part of LLVM has the plugin inside its Clang.
_GENERIC_COMPILER_FILES = ["lib/hipSYCL/bitcode"]

# The other files to link into the repository. They are named one by one, since the installation may share /usr/local with other software.
_OTHER_FILES = ["etc/AdaptiveCpp", "include/AdaptiveCpp", "lib/hipSYCL", "lib/libacpp-clang.so", "lib/libacpp-common.so"]

# The value of --acpp-targets with which to ask acpp for each flow's link flags. Any architecture gives the same flags.
_SAMPLE_TARGETS = {"cuda": "cuda:sm_80", "generic": "generic", "hip": "hip:gfx90a"}

def _adaptivecpp_impl(repository_ctx):
    given = fetch_source(repository_ctx, None)
    places = [given] if given else usual_places(repository_ctx, ["ACPP_ROOT"], ["acpp"], ["/usr/local", "/opt/AdaptiveCpp"])
    watch(repository_ctx, places, _REQUIRED_FILES + ["etc/AdaptiveCpp/acpp-core.json"])
    roots = [place.realpath for place in places if _has(place, _REQUIRED_FILES)]
    error = _declare(repository_ctx, roots[0]) if roots else (
        "No AdaptiveCpp was found in {}.\nThe path of sycl.adaptivecpp must hold {}.".format(describe(repository_ctx, places), ", ".join(_REQUIRED_FILES))
    )
    if error:
        write_build(repository_ctx, "//sycl/private/toolchain:missing.bzl", "missing_toolchain", "toolchain", {"reason": error})

def _has(root, names):
    return all([root.get_child(name).exists for name in names])

def _declare(repository_ctx, root):
    """Writes the repository, or returns why not."""
    if not _has(root, _GENERIC_COMPILER_FILES):
        return "The AdaptiveCpp in {} lacks the generic compiler. Build it with -DACPP_COMPILER_FEATURE_PROFILE=full.".format(root)
    acpp = root.get_child("bin/acpp")
    banner = repository_ctx.execute([acpp, "--acpp-version"])
    if banner.return_code:
        return "{} does not run, and it needs python3:\n{}".format(acpp, banner.stderr)
    generic = _dry_run(repository_ctx, acpp, ["generic"])
    clang = repository_ctx.path(generic.partition(" a.o")[0] or "clang++")
    if not clang.exists:
        return "{} needs the compiler {}, which is not there. Install that, or build AdaptiveCpp with a Clang that is installed.".format(acpp, clang)

    for word in _dry_run(repository_ctx, acpp, ["generic"], ["-c", "a.cpp"]).split(" -"):
        if word.startswith("fplugin=") and not repository_ctx.path(word.removeprefix("fplugin=")).exists:
            return "{} needs the Clang plugin {}, which is not there. Install AdaptiveCpp again.".format(acpp, word.removeprefix("fplugin="))

    # acpp runs the compiler from its own place. It is an input so that another version compiles everything again.
    repository_ctx.symlink(clang.realpath, "clang")
    for name in ["bin/acpp", "lib/libacpp-rt.so"] + _OTHER_FILES:
        if root.get_child(name).exists:
            repository_ctx.symlink(root.get_child(name), name)

    combinations = [[], ["generic"]]
    for vendor in ["cuda", "hip"]:
        if root.get_child("lib/hipSYCL/librt-backend-{}.so".format(vendor)).exists:
            combinations += [flows + [vendor] for flows in combinations]
    write_build(
        repository_ctx,
        "//sycl/private/adaptivecpp:toolchain.bzl",
        "adaptivecpp_toolchain",
        "toolchain",
        {
            "compiler": "bin/acpp",
            "installation": str(root),
            "library": "lib/libacpp-rt.so",
            "link_flags": {
                ";".join(flows): [flag for flag in _dry_run(repository_ctx, acpp, flows).removeprefix(generic).split(" ") if flag]
                for flows in combinations[1:]
            },
            "version": banner.stdout.partition("AdaptiveCpp version: ")[2].partition("\n")[0].partition("+")[0],
        },
        {
            "compiler_files": 'glob(["clang", "etc/**", "lib/libacpp-clang.so"], allow_empty = True)',
            "headers": 'glob(["include/**"])',
            "runtime": 'glob(["lib/**"], exclude = ["lib/libacpp-clang.so", "lib/hipSYCL/llvm-to-backend/*-tool"])',
        },
    )
    return ""

def _dry_run(repository_ctx, acpp, flows, arguments = ["a.o"]):
    """Returns the command that acpp would run for some arguments; by default, to link a program."""
    plan = repository_ctx.execute([acpp, "--acpp-dryrun", "--acpp-targets=" + ";".join([_SAMPLE_TARGETS[flow] for flow in flows])] + arguments)
    if plan.return_code:
        fail("{} cannot build for {}:\n{}".format(acpp, " and ".join(flows), plan.stderr))
    return plan.stdout.strip()

adaptivecpp_compiler = repository_rule(implementation = _adaptivecpp_impl, attrs = SOURCE_ATTRS)
