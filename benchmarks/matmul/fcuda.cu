// The tiled product in the FCUDA dialect.
#define TILE 16

#pragma FCUDA GRID x_dim=16 y_dim=16
#pragma FCUDA COREINFO num_cores=1 pipeline=yes
__global__ void matmul(const float* A, const float* B, float* C, int n) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
#pragma FCUDA COMPUTE begin name=clear cores=[1] unroll=4 mpart=2 array_split=[sum_block|As]
  float sum = 0;
#pragma FCUDA COMPUTE end name=clear cores=[1] unroll=4 mpart=2 array_split=[sum_block|As]
tiles:
  for (int start = 0; start < n; start += TILE) {
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0|0] pointer=[A|B] size=[16|16] mpart=2 array_split=[sum_block|As]
    As[ty][tx] = A[top * n + start + n * ty + tx];
    Bs[ty][tx] = B[start * n + left + n * ty + tx];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0|0] pointer=[A|B] size=[16|16] mpart=2 array_split=[sum_block|As]
    __syncthreads();
#pragma FCUDA COMPUTE begin name=multiply cores=[1] unroll=4 mpart=2 array_split=[sum_block|As]
  dot:
    for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
#pragma FCUDA COMPUTE end name=multiply cores=[1] unroll=4 mpart=2 array_split=[sum_block|As]
    __syncthreads();
  }
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[C] size=[16] mpart=2 array_split=[sum_block|As]
  C[top * n + left + n * ty + tx] = sum;
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[C] size=[16] mpart=2 array_split=[sum_block|As]
}
