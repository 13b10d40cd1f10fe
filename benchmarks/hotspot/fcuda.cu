// The hotspot step in the FCUDA dialect. FCUDA's transfers have no guards, so the guarded copies are compute tasks.
#define TILE 16

#pragma FCUDA GRID x_dim=16 y_dim=16
#pragma FCUDA COREINFO num_cores=1 pipeline=yes
__global__ void hotspot(const float* before, const float* power, float* after, int size, float step, float across,
                        float down, float ambient) {
  __shared__ float heat[TILE][TILE], source[TILE][TILE], next[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * (TILE - 2) + tx - 1;
  int y = blockIdx.y * (TILE - 2) + ty - 1;
  bool on_chip = x >= 0 && x < size && y >= 0 && y < size;
  bool inside = on_chip && tx > 0 && ty > 0 && tx < TILE - 1 && ty < TILE - 1;
#pragma FCUDA COMPUTE begin name=fetch cores=[1] unroll=1 mpart=1 array_split=[next]
  if (on_chip) {
    heat[ty][tx] = before[y * size + x];
    source[ty][tx] = power[y * size + x];
  }
#pragma FCUDA COMPUTE end name=fetch cores=[1] unroll=1 mpart=1 array_split=[next]
  __syncthreads();
#pragma FCUDA COMPUTE begin name=diffuse cores=[1] unroll=1 mpart=1 array_split=[next]
  if (inside) {
    float here = heat[ty][tx];
    float around = heat[ty][x > 0 ? tx - 1 : tx] + heat[ty][x < size - 1 ? tx + 1 : tx] +
                   heat[y > 0 ? ty - 1 : ty][tx] + heat[y < size - 1 ? ty + 1 : ty][tx];
    next[ty][tx] = here + step * (source[ty][tx] + (around - 4 * here) * across + (ambient - here) * down);
  }
#pragma FCUDA COMPUTE end name=diffuse cores=[1] unroll=1 mpart=1 array_split=[next]
#pragma FCUDA COMPUTE begin name=write cores=[1] unroll=1 mpart=1 array_split=[next]
  if (inside) after[y * size + x] = next[ty][tx];
#pragma FCUDA COMPUTE end name=write cores=[1] unroll=1 mpart=1 array_split=[next]
}
