// Texture references and objects, in each of their modes.
#include <cmath>
#include <cstdio>

#define EXPECT(holds) if (!(holds)) ++wrong, printf("line %d\n", __LINE__)

texture<int2> pairs;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> grey;
static texture<float, 3> volume;

__global__ void by_reference(float* out) {
  out[0] = tex1Dfetch(pairs, 1).y;
  out[1] = tex1Dfetch(pairs, 2).x;
  out[2] = tex2D(grey, 1.0f, 1.5f);
  out[3] = tex2D(grey, 9, -3);
  out[4] = tex3D(volume, 1.5f, 0.5f, 1.5f);
}
__global__ void by_object(cudaTextureObject_t line, float at, float* out) { *out = tex1D<float>(line, at); }
__global__ void from_table(const cudaTextureObject_t* lines, float* out) { out[threadIdx.x] = tex1D<float>(lines[threadIdx.x], 1.25f); }

int main() {
  int wrong = 0;
  float* out;
  cudaMallocManaged(&out, 8 * sizeof(float));

  const int numbers[6] = {1, 2, 3, 4, 5, 6};
  int* linear;
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaBindTexture(0, pairs, linear, 4 * sizeof(int));

  const unsigned char pixels[2][2] = {{0, 51}, {102, 255}};
  cudaArray* picture;
  cudaMallocArray(&picture, &grey.channelDesc, 2, 2);
  cudaMemcpyToArray(picture, 0, 0, pixels, sizeof pixels, cudaMemcpyHostToDevice);
  cudaBindTextureToArray(grey, picture);
  grey.filterMode = cudaFilterModeLinear;

  float cells[8] = {0, 10, 20, 30, 40, 50, 60, 70};
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(2, 2, 2);
  cudaMalloc3DArray(&copy.dstArray, &real, copy.extent);
  copy.srcPtr = make_cudaPitchedPtr(cells, 2 * sizeof(float), 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaBindTextureToArray(volume, copy.dstArray, real);

  by_reference<<<1, 1>>>(out);
  EXPECT(out[0] == 4 && out[1] == 0);
  EXPECT(std::fabs(out[2] - 0.7f) < 1e-6f && std::fabs(out[3] - 0.2f) < 1e-6f);
  EXPECT(out[4] == 50);

  cudaResourceDesc source = {cudaResourceTypeArray};
  cudaMallocArray(&source.res.array.array, &real, 4);
  cudaMemcpyToArray(source.res.array.array, 0, 0, cells + 1, 4 * sizeof(float), cudaMemcpyHostToDevice);
  const auto make = [&](cudaTextureAddressMode edge, cudaTextureFilterMode filter) {
    cudaTextureDesc modes = {{edge}, filter};
    modes.normalizedCoords = 1;
    cudaTextureObject_t made;
    cudaCreateTextureObject(&made, &source, &modes, nullptr);
    return made;
  };
  const auto fetch = [&](cudaTextureAddressMode edge, cudaTextureFilterMode filter, float at) {
    by_object<<<1, 1>>>(make(edge, filter), at, out);
    return *out;
  };
  EXPECT(fetch(cudaAddressModeClamp, cudaFilterModePoint, 1.3f) == 40);
  EXPECT(fetch(cudaAddressModeWrap, cudaFilterModePoint, 1.3f) == 20);
  EXPECT(fetch(cudaAddressModeMirror, cudaFilterModePoint, 1.3f) == 30);
  EXPECT(fetch(cudaAddressModeBorder, cudaFilterModePoint, 1.3f) == 0);
  EXPECT(fetch(cudaAddressModeWrap, cudaFilterModeLinear, 0) == 25);
  EXPECT(fetch(cudaAddressModeBorder, cudaFilterModeLinear, 1) == 20);

  cudaTextureObject_t* lines;
  cudaMallocManaged(&lines, 2 * sizeof *lines);
  lines[0] = make(cudaAddressModeWrap, cudaFilterModeLinear);
  lines[1] = make(cudaAddressModeClamp, cudaFilterModePoint);
  from_table<<<1, 2>>>(lines, out);
  EXPECT(out[0] == 15 && out[1] == 40);
  EXPECT(cudaUnbindTexture(pairs) == cudaSuccess && cudaGetLastError() == cudaSuccess);
  puts(wrong ? "FAIL" : "PASS");
}
