// The Haar transform of runs of 512 samples, in the FCUDA dialect. Each burst is twice as long as the block.
#pragma FCUDA GRID x_dim=256
#pragma FCUDA COREINFO num_cores=2 pipeline=yes
__global__ void haar(const float* signal, float* coefficients) {
  __shared__ float work[512], result[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[signal] size=[512]
  work[t] = signal[base + t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[signal] size=[512]
#pragma FCUDA COMPUTE begin name=decompose cores=[1] unroll=1
levels:
  for (int pairs = 256; pairs > 0; pairs /= 2) {
    float mean = 0;
    if (t < pairs) {
      mean = (work[2 * t] + work[2 * t + 1]) * 0.70710678f;
      result[pairs + t] = (work[2 * t] - work[2 * t + 1]) * 0.70710678f;
    }
    __syncthreads();
    if (t < pairs) work[t] = mean;
    __syncthreads();
  }
  if (t == 0) result[0] = work[0];
#pragma FCUDA COMPUTE end name=decompose cores=[1] unroll=1
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[coefficients] size=[512]
  coefficients[base + t] = result[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[coefficients] size=[512]
}
