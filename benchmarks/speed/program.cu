// The tiled matmul with host code that uses the C++ library.
#include <iostream>
#include <vector>

#include "../matmul/kernel.cu"

int main() {
  const int n = 1024;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n, 1), b(n * n, 2), c(n * n);
  float *A, *B, *C;
  cudaMalloc(&A, bytes);
  cudaMalloc(&B, bytes);
  cudaMalloc(&C, bytes);
  cudaMemcpy(A, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(B, b.data(), bytes, cudaMemcpyHostToDevice);
  matmul<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(A, B, C, n);
  cudaMemcpy(c.data(), C, bytes, cudaMemcpyDeviceToHost);
  std::cout << c.back() << '\n';
  return c.back() == 2 * n ? 0 : 1;
}
