// The Walsh-Hadamard transform, in place, of each run of N values.
__device__ void butterfly(float& low, float& high) {
  float sum = low + high;
  high = low - high;
  low = sum;
}

template <int N>
__global__ void walsh(float* data) {
  __shared__ float run[N];
  int t = threadIdx.x;
  float* mine = data + blockIdx.x * N;
  run[t] = mine[t];
  run[t + N / 2] = mine[t + N / 2];
stages:
  for (int span = N / 2; span > 0; span >>= 1) {
    __syncthreads();
    int within = t & (span - 1);
    int low = 2 * (t - within) + within;
    butterfly(run[low], run[low + span]);
  }
  __syncthreads();
  mine[t] = run[t];
  mine[t + N / 2] = run[t + N / 2];
}
