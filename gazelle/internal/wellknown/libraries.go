package wellknown

import (
	"slices"
	"strings"
)

// A library is a target in @rules_sycl//sycl/lib. Its other fields are lists of words.
type library struct {
	name string
	// headers are its names in an #include, and linked its names after -l. A word
	// that ends in "*" stands for every name that starts with the rest.
	headers, linked string
	// brings names the other targets whose headers come with this one, directly or not. For any of NVIDIA's, that includes cuda.
	brings string
}

// libraries is searched in order, and the first that fits counts.
var libraries = []library{
	{"onemkl_lapack", "oneapi/mkl/lapack*", "mkl_sycl_lapack", "onemkl onemkl_blas opencl"},
	{"onemkl_dft", "oneapi/mkl/dft*", "mkl_sycl_dft", "onemkl opencl"},
	{"onemkl_sparse", "oneapi/mkl/spblas*", "mkl_sycl_sparse", "onemkl onemkl_blas opencl"},
	{"onemkl_rng", "oneapi/mkl/rng*", "mkl_sycl_rng", "onemkl opencl"},
	{"onemkl_vm", "oneapi/mkl/vm*", "mkl_sycl_vm", "onemkl opencl"},
	{"onemkl_stats", "oneapi/mkl/stats*", "mkl_sycl_stats", "onemkl opencl"},
	{"onemkl_data_fitting", "oneapi/mkl/experimental/data_fitting*", "mkl_sycl_data_fitting", "onemkl opencl"},
	{"onemkl_blas", "oneapi/mkl/blas*", "mkl_sycl_blas", "onemkl opencl"},
	{"onemkl", "oneapi/mkl* mkl.h* mkl_*", "mkl_sycl", "onemkl_* opencl"},
	{"onedpl", "oneapi/dpl/*", "", ""},
	{"onednn", "oneapi/dnnl/* dnnl.h* dnnl_*", "dnnl", "opencl"},
	{"openmp", "omp.h", "iomp5 omp gomp", ""},
	{"intel_math", "mathimf.h", "svml imf intlc", ""},
	{"opencl", "CL/cl* CL/opencl.*", "OpenCL", ""},
	{"level_zero", "level_zero/*", "ze_loader", ""},
	{"cuda", "cuda.h", "cuda", ""},
	{"cudart", "cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cuComplex.h", "cudart cudart_static", "cuda"},
	{"cublas", "cublas.h cublas_v2.h cublas_api.h cublasLt.h cublasXt.h", "cublas cublas_static cublasLt", "cudart cuda"},
	{"cufft", "cufft.h cufftXt.h", "cufft cufft_static", "cudart cuda"},
	{"curand", "curand.h curand_kernel.h curand_mtgp32*", "curand curand_static", "cudart cuda"},
	{"cusolver", "cusolverDn.h cusolverSp* cusolverRf.h cusolver_common.h", "cusolver cusolver_static", "cublas cusparse cudart cuda"},
	{"cusparse", "cusparse.h cusparse_v2.h", "cusparse cusparse_static", "cudart cuda"},
	{"hip", "hip/hip_runtime_api.h", "amdhip64", ""},
	{"rocblas", "rocblas/*", "rocblas", "hip"},
	{"rocfft", "rocfft/*", "rocfft", "hip"},
	{"rocrand", "rocrand/*", "rocrand", "hip"},
	{"rocsolver", "rocsolver/*", "rocsolver", "rocblas hip"},
	{"rocsparse", "rocsparse/*", "rocsparse", "hip"},
}

// has reports whether one of a list of words stands for a name.
func has(words, name string) bool {
	for word := range strings.SplitSeq(words, " ") {
		if prefix, open := strings.CutSuffix(word, "*"); word != "" && word == name || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func find(match func(library) bool) library {
	if i := slices.IndexFunc(libraries, match); i >= 0 {
		return libraries[i]
	}
	return library{}
}

// ToolchainLibrary returns the target in @rules_sycl//sycl/lib that provides a header, or "".
func ToolchainLibrary(header string) string {
	return find(func(l library) bool { return has(l.headers, header) }).name
}

// LinkedLibrary returns the target that stands for -lNAME, or "".
func LinkedLibrary(name string) string {
	return find(func(l library) bool { return has(l.linked, name) }).name
}

// Brings reports whether a rule that depends on one target can include the headers of another.
func Brings(listed, wanted string) bool {
	return has(find(func(l library) bool { return l.name == listed }).brings, wanted)
}

// NeedsVendorKit reports whether a target exists only where CUDA, ROCm or Level Zero does.
func NeedsVendorKit(target string) bool {
	return has("cuda hip level_zero", target) || Brings(target, "cuda") || Brings(target, "hip")
}
