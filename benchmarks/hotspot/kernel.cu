// One time step of a chip's temperature. A block loads a tile with its border, and updates the cells inside it.
// No heat crosses the chip's edge.
#define TILE 16

struct Physics {
  float step, across, down, ambient;  // time over capacitance; conductances to a neighbour and to the air
};

__global__ void hotspot(const float* before, const float* power, float* after, int size, Physics physics) {
  __shared__ float heat[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * (TILE - 2) + tx - 1;
  int y = blockIdx.y * (TILE - 2) + ty - 1;
  bool on_chip = x >= 0 && x < size && y >= 0 && y < size;
  if (on_chip) heat[ty][tx] = before[y * size + x];
  __syncthreads();
  if (!on_chip || tx == 0 || ty == 0 || tx == TILE - 1 || ty == TILE - 1) return;

  float here = heat[ty][tx];
  float around = (x > 0 ? heat[ty][tx - 1] : here) + (x < size - 1 ? heat[ty][tx + 1] : here) +
                 (y > 0 ? heat[ty - 1][tx] : here) + (y < size - 1 ? heat[ty + 1][tx] : here);
  float flow = power[y * size + x] + (around - 4 * here) * physics.across + (physics.ambient - here) * physics.down;
  after[y * size + x] = here + physics.step * flow;
}
