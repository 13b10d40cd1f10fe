// Variables, pitched and mapped memory, and pointers that are null, shared or kept in device memory.
#include <cstdio>
#include <vector>

#define EXPECT(holds) if (!(holds)) ++wrong, printf("line %d\n", __LINE__)

struct Link { int value; Link* next; };
struct Tables { const int* rows[2]; int* out; };
union Either { char small; double large; };

__constant__ Tables tables;
__constant__ int weights[2];
__device__ int counts[4] = {1, 2, 3, 4};
__device__ int* third = counts + 2;
__device__ const int fixed[2] = {6, 7};
__managed__ int launches = 10;

__global__ void walk(const Link* link, int* sum) {
  for (; link != nullptr; link = link->next) *sum += link->value;
}
__global__ void mix() { tables.out[threadIdx.x] = tables.rows[threadIdx.x % 2][threadIdx.x] * weights[1] + *third; }
__global__ void count() {
  static __device__ int calls;
  counts[0] = ++calls;
  ++launches;
}
__global__ void optional(const int* bias, int* out, Either either) {
  out[0] = (bias ? *bias : -1) + (int)either.large + (int)((size_t)out % 256) + out[-1];
}
// With one buffer for both, the second read must see the write.
__global__ void in_place(const int* in, int* out) {
  const int before = in[threadIdx.x];
  out[threadIdx.x] = before + 1;
  out[threadIdx.x] = in[threadIdx.x] * 2;
}
__global__ void add_rows(char* plane, size_t pitch) { ((int*)(plane + blockIdx.x * pitch))[threadIdx.x] += blockIdx.x; }

int main() {
  int wrong = 0;
  int* v;
  cudaMallocManaged(&v, 16 * sizeof(int));
  Link* links;
  cudaMallocManaged(&links, 3 * sizeof(Link));
  links[0] = {1, links + 2}, links[2] = {20, links + 1}, links[1] = {300, nullptr};
  walk<<<1, 1>>>(links, v);
  EXPECT(v[0] == 321);

  for (int i = 0; i < 16; ++i) v[i] = i;
  const Tables given{{v, v + 4}, v + 12};
  const int three = 3;
  cudaMemcpyToSymbol(tables, &given, sizeof given);
  cudaMemcpyToSymbol("weights", &three, sizeof three, sizeof(int));
  mix<<<1, 2>>>();
  EXPECT(v[12] == 3 && v[13] == 18);

  launches *= 2;
  count<<<1, 1>>>();
  count<<<1, 1>>>();
  int seen[4];
  size_t bytes;
  cudaMemcpyFromSymbol(seen, counts, sizeof seen);
  cudaGetSymbolSize(&bytes, counts);
  EXPECT(seen[0] == 2 && seen[3] == 4 && launches == 22 && bytes == 16);

  Either either;
  either.large = 1000;
  optional<<<1, 1>>>(nullptr, v + 2, either);
  optional<<<1, 1>>>(v + 7, v + 5, either);
  EXPECT(v[2] == -1 + 1000 + 8 + 1 && v[5] == 7 + 1000 + 20 + 4);

  in_place<<<1, 2>>>(v + 8, v + 8);
  EXPECT(v[8] == 18 && v[9] == 20);

  int rows[3][5] = {};
  void* plane;
  size_t pitch;
  cudaMallocPitch(&plane, &pitch, sizeof rows[0], 3);
  cudaMemset2D(plane, pitch, 1, sizeof rows[0], 3);
  add_rows<<<3, 5>>>((char*)plane, pitch);
  cudaMemcpy2D(rows, sizeof rows[0], plane, pitch, sizeof rows[0], 3, cudaMemcpyDefault);
  EXPECT(pitch >= sizeof rows[0] && rows[2][4] == 0x01010103);

  std::vector<int> own{4, 5};
  int* mapped;
  cudaHostRegister(own.data(), 8, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, own.data(), 0);
  in_place<<<1, 1>>>(mapped, mapped + 1);
  cudaThreadSynchronize();
  EXPECT(own[1] == 8 && cudaHostUnregister(own.data()) == cudaSuccess);

  int* first = v;
  v[0] = 3;
  cudaConfigureCall(1, 1);
  cudaSetupArgument(first, 0);
  cudaSetupArgument(first + 1, sizeof first);
  cudaLaunch(in_place);
  EXPECT(v[1] == 2 * v[0]);

  cudaDeviceReset();
  cudaMemcpyFromSymbol(seen, counts, sizeof(int));
  cudaMemcpyFromSymbol(seen + 1, fixed, sizeof fixed);
  EXPECT(seen[0] == 1 && seen[2] == 7);
  EXPECT(cudaGetLastError() == cudaSuccess);
  puts(wrong ? "FAIL" : "PASS");
}
