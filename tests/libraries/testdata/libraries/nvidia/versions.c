#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <stdio.h>

// Without a GPU, these libraries can only tell their versions.
int main(void) {
  int blas = 0, fft = 0, solver = 0, sparse = 0;
  cublasGetProperty(MAJOR_VERSION, &blas);
  cufftGetProperty(MAJOR_VERSION, &fft);
  cusolverGetProperty(MAJOR_VERSION, &solver);
  cusparseGetProperty(MAJOR_VERSION, &sparse);
  printf("%d %d %d %d\n", blas, fft, solver, sparse);
}
