#include <rocblas/rocblas.h>
#include <rocfft/rocfft.h>
#include <rocrand/rocrand.h>
#include <rocsolver/rocsolver.h>
#include <rocsparse/rocsparse.h>

int main(void) { return (rocblas_mock(0) + rocfft_mock(0) + rocrand_mock(0) + rocsolver_mock(0) + rocsparse_mock(0)) / 5; }
