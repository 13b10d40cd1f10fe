// Kernels with many ways of going through memory, each too long for fsim codesign to simulate in full.
constexpr int kTile = 16;

__device__ int row() { return blockIdx.y * kTile + threadIdx.y; }
__device__ int column() { return blockIdx.x * kTile + threadIdx.x; }
__device__ unsigned place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[threadIdx.y][threadIdx.x] = a[row() * n + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column()];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row() * n + column()] = sum;
}

__global__ void naive(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row() * n + k] * b[k * n + column()];
  c[row() * n + column()] = sum;
}

__global__ void transpose(const float* a, float* b, int n) { b[column() * n + row()] = a[row() * n + column()]; }

__global__ void stencil(const float* a, float* b, int n) {
  const int i = row() * n + column();
  if (row() > 0 && column() > 0 && row() < n - 1 && column() < n - 1) b[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n];
}

__global__ void grid_stride(const float* a, float* b, int n) {
  for (int i = place(); i < n; i += gridDim.x * blockDim.x) b[i] = 2 * a[i];
}

__global__ void gather(const float* a, float* b) { b[place()] = a[(place() * 2654435761u >> 12) % 12000]; }

__global__ void shrink(float* a, int n) {
  if (place() < n) a[place()] += a[place() + 1];
}

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 1 << 21);
  cudaMalloc(&b, 1 << 21);
  cudaMalloc(&c, 1 << 21);
  const dim3 tile(kTile, kTile);
  tiled<<<dim3(16, 16), tile>>>(a, b, c, 256);
  naive<<<dim3(6, 6), tile>>>(a, b, c, 96);
  transpose<<<dim3(32, 32), tile>>>(a, b, 512);
  stencil<<<dim3(32, 32), tile>>>(a, b, 512);
  grid_stride<<<8, 256>>>(a, b, 1 << 18);
  gather<<<1024, 256>>>(a, b);
  for (int n = 4000; n > 0; n -= 40) shrink<<<(n + 63) / 64, 64>>>(a, n);
}
