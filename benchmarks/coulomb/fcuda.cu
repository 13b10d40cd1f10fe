// The Coulomb potential in the FCUDA dialect. The grid runs once for each chunk of atoms that the stream brings.
__constant__ float chunk[256];

#pragma FCUDA GRID x_dim=16 y_dim=16
#pragma FCUDA COREINFO num_cores=2 pipeline=no
#pragma FCUDA PORTMERGE remove_port_name=atoms port_id=0
#pragma FCUDA PORTMERGE remove_port_name=potential port_id=0
__global__ void coulomb(float* potential, int chunk_atoms, float spacing) {
  int floats = 4 * chunk_atoms;
#pragma FCUDA TRANSFER begin name=fetch_atoms type=stream cores=[1] dir=[0] pointer=[atoms] local=[chunk] size=[floats] rsize=[1024]
  __shared__ float patch[16][16];
  int width = gridDim.x * 16;
  int corner = blockIdx.y * 16 * width + blockIdx.x * 16;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[potential] size=[16] mpart=2 array_split=[patch]
  patch[threadIdx.y][threadIdx.x] = potential[corner + width * threadIdx.y + threadIdx.x];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[potential] size=[16] mpart=2 array_split=[patch]
#pragma FCUDA COMPUTE begin name=accumulate cores=[1] unroll=2 mpart=2 array_split=[patch]
  float x = spacing * (blockIdx.x * 16 + threadIdx.x);
  float y = spacing * (blockIdx.y * 16 + threadIdx.y);
  float sum = 0;
charges:
  for (int i = 0; i < floats; i += 4) {
    float dx = x - chunk[i], dy = y - chunk[i + 1];
    sum += chunk[i + 3] / sqrtf(dx * dx + dy * dy + chunk[i + 2]);
  }
  patch[threadIdx.y][threadIdx.x] += sum;
#pragma FCUDA COMPUTE end name=accumulate cores=[1] unroll=2 mpart=2 array_split=[patch]
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[potential] size=[16] mpart=2 array_split=[patch]
  potential[corner + width * threadIdx.y + threadIdx.x] = patch[threadIdx.y][threadIdx.x];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[potential] size=[16] mpart=2 array_split=[patch]
}
