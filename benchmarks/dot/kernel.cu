// Each block's share of a dot product; the host would add up the shares.
#define THREADS 256

__global__ void dot(const float* a, const float* b, float* shares, int n) {
  __shared__ float partial[THREADS];
  int t = threadIdx.x;
  float sum = 0;
gather:
  for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) sum += a[i] * b[i];
  partial[t] = sum;
tree:
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) shares[blockIdx.x] = partial[0];
}
