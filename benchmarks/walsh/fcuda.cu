// The Walsh-Hadamard transform of runs of 512 values, in the FCUDA dialect.
#pragma FCUDA GRID x_dim=256
#pragma FCUDA COREINFO num_cores=2 pipeline=no
__global__ void walsh(float* data) {
  __shared__ float run[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[data] size=[512]
  run[t] = data[base + t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[data] size=[512]
#pragma FCUDA COMPUTE begin name=butterflies cores=[1] unroll=2
stages:
  for (int span = 256; span > 0; span >>= 1) {
    int within = t & (span - 1);
    int low = 2 * (t - within) + within;
    float a = run[low], b = run[low + span];
    run[low] = a + b;
    run[low + span] = a - b;
    __syncthreads();
  }
#pragma FCUDA COMPUTE end name=butterflies cores=[1] unroll=2
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[data] size=[512]
  data[base + t] = run[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[data] size=[512]
}
