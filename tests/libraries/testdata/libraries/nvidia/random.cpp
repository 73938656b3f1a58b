#include <cuda_runtime.h>
#include <curand.h>

#include <cstdio>
#include <numeric>
#include <vector>

// cuRAND's generators for the host need no GPU.
int main() {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  curandGenerator_t generator;
  std::vector<float> values(100000);
  if (curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT) || curandGenerateUniform(generator, values.data(), values.size())) return 1;
  std::printf("CUDA %d, mean %.2f\n", version, std::accumulate(values.begin(), values.end(), 0.0) / values.size());
}
