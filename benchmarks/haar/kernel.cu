// The full Haar wavelet transform of each run of 2 * blockDim.x samples: the mean term first, the finest details last.
__global__ void haar(const float* signal, float* coefficients) {
  extern __shared__ float work[];
  int t = threadIdx.x, half = blockDim.x;
  int base = blockIdx.x * 2 * half;
  work[t] = signal[base + t];
  work[half + t] = signal[base + half + t];
  __syncthreads();
levels:
  for (int pairs = half; pairs > 0; pairs /= 2) {
    float mean = 0, detail = 0;
    if (t < pairs) {
      mean = (work[2 * t] + work[2 * t + 1]) * 0.70710678f;
      detail = (work[2 * t] - work[2 * t + 1]) * 0.70710678f;
    }
    __syncthreads();
    if (t < pairs) {
      work[t] = mean;
      work[pairs + t] = detail;
    }
    __syncthreads();
  }
  coefficients[base + t] = work[t];
  coefficients[base + half + t] = work[half + t];
}
