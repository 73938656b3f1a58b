"""The module extension that provides SYCL toolchains."""

load("//sycl/private/repositories:extension.bzl", _sycl = "sycl")

sycl = _sycl
