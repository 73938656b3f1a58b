"""Unpacks Python wheels that pip downloads, so that the user's settings for pip apply.

Intel publishes oneMKL and its other libraries as wheels. dpcpp/repositories/library.bzl uses those with sycl.conda.
"""

load(":conda.bzl", "install_conda")

visibility("//sycl/...")

# pip, and the parts of Python that it uses.
_PIP = {
    "bzip2=1.0.8=hda65f42_10": "1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96",
    "ca-certificates=2026.10.18=hbd8a1cb_0": "d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159",
    "libexpat=2.8.5=hd2095e1_0": "6de73033a7c5f712c9c5a54124e4581e025691029835e5bceaf10a333a7e7bc0",
    "libffi=3.7.0=h81df57d_1": "c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106",
    "libgcc=16.2.0=ha9f2e26_7": "e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea",
    "liblzma=5.8.3=hb03c661_1": "9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab",
    "libmpdec=4.0.0=hb03c661_2": "46820b4a835e175940ae20bec00fdddaff804cda27a1408ab1b95e77a2196437",
    "libpython=3.13.16=hd51c5da_102_cp313": "87aa891c1e06aee56aabadf3ac0a1fd07432aa7f3834c24f3baccffcebe9f8bb",
    "libuuid=2.42.4=hcfc3c73_0": "f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041",
    "libzlib=1.3.2=h25fd6f3_3": "eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736",
    "openssl=3.6.5=h781a0a9_0": "9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c",
    "pip=26.2.1=pyh145f28c_0": "0f7021cfb3ff454c91a5e28e1f5060906a52c6d1cde3f879a7d03ac33c28b1c3",
    "python=3.13.16=hf47f18c_102_cp313": "38d9b47548304992a6bcdc9bc5472730a77178047ecee142381acf626984c5d2",
}

def _pip_impl(repository_ctx):
    install_conda(repository_ctx, struct(title = "Python", locks = {}), "3.13", _PIP, repository_ctx.path("files"))
    repository_ctx.file("BUILD.bazel")

pip = repository_rule(implementation = _pip_impl, doc = "pip from conda-forge, for `install_wheels`.")

def install_wheels(repository_ctx, client, wheels, prefix):
    """Unpacks what wheels would install outside site-packages.

    Args:
      repository_ctx: The repository context.
      client: The label of the BUILD file of a `pip` repository.
      wheels: NAME==VERSION to SHA-256.
      prefix: The directory to create.
    """
    python = repository_ctx.path(client).dirname.get_child("files/bin/python3")
    downloads = repository_ctx.path("wheels")
    requirements = downloads.get_child("requirements.txt")
    repository_ctx.file(requirements, "".join(["{} --hash=sha256:{}\n".format(*wheel) for wheel in wheels.items()]))
    repository_ctx.report_progress("Downloading {} with pip".format(", ".join(wheels)))
    result = repository_ctx.execute(
        [python, "-I", "-m", "pip", "download", "--no-input", "--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64"] +
        ["--require-hashes", "--requirement", requirements, "--dest", downloads],
        timeout = 3600,
    )
    if result.return_code:
        fail("pip cannot download {}. It uses your own settings, such as pip.conf and PIP_INDEX_URL, so check those.\n{}".format(", ".join(wheels), result.stderr))
    for wheel in downloads.readdir(watch = "no"):
        if wheel.basename.endswith(".whl"):
            # Bazel 7 knows an archive only by its suffix.
            archive = downloads.get_child(wheel.basename + ".zip")
            repository_ctx.symlink(wheel, archive)
            repository_ctx.extract(archive, prefix, "{}-{}.data/data".format(*wheel.basename.split("-")), watch_archive = "no")
    repository_ctx.delete(downloads)
