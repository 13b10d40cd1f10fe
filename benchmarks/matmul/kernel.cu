// C = A * B for square matrices whose size is a multiple of the tile.
#define TILE 16

__global__ void matmul(const float* A, const float* B, float* C, int n) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty;
  int col = blockIdx.x * TILE + tx;
  float sum = 0;
tiles:
  for (int start = 0; start < n; start += TILE) {
    As[ty][tx] = A[row * n + start + tx];
    Bs[ty][tx] = B[(start + ty) * n + col];
    __syncthreads();
  dot:
    for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[row * n + col] = sum;
}
