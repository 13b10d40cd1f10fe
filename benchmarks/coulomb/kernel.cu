// Adds the potential of point charges to a plane of a grid. An atom is x, y, its height squared, and its charge.
#define MOST_ATOMS 256
__constant__ float4 atoms[MOST_ATOMS];

__global__ void coulomb(float* potential, int count, float spacing) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  float x = spacing * column, y = spacing * row;
  float sum = 0;
charges:
  for (int i = 0; i < count; ++i) {
    float4 atom = atoms[i];
    float dx = x - atom.x, dy = y - atom.y;
    sum += atom.w * rsqrtf(dx * dx + dy * dy + atom.z);
  }
  potential[row * gridDim.x * blockDim.x + column] += sum;
}
