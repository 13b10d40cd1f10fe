// Transposes a square matrix through a tile, so that both the reads and the writes are consecutive.
// With -DPAD=0, a column of the tile lies in one bank.
#define TILE 32
#ifndef PAD
#define PAD 1
#endif

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty][tx] = in[(blockIdx.y * TILE + ty) * n + blockIdx.x * TILE + tx];
  __syncthreads();
  out[(blockIdx.x * TILE + ty) * n + blockIdx.y * TILE + tx] = tile[tx][ty];
}
