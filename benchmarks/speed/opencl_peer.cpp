// Runs benchmarks/matmul/kernel.cu, restated in OpenCL C, on PoCL.
// Prints the seconds that the kernel takes once it is compiled and warm, and a checksum.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

namespace {

constexpr const char* kSource = R"(
__kernel void matmul(__global const float* A, __global const float* B, __global float* C, int n) {
  __local float As[16][16], Bs[16][16];
  int tx = get_local_id(0), ty = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    As[ty][tx] = A[row * n + start + tx];
    Bs[ty][tx] = B[(start + ty) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += As[ty][k] * Bs[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  C[row * n + col] = sum;
})";

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL error %d\n", status);
  std::exit(1);
}

cl_device_id pocl_device() {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  check(clGetPlatformIDs(platforms.size(), platforms.data(), &count));
  cl_device_id device = nullptr;
  for (cl_uint i = 0; i < count && i < platforms.size(); ++i) {
    std::array<char, 256> name{};
    check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, name.size(), name.data(), nullptr));
    if (std::string_view(name.data()) == "Portable Computing Language")
      check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  }
  check(device == nullptr ? CL_DEVICE_NOT_FOUND : CL_SUCCESS);
  return device;
}

}  // namespace

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  cl_device_id device = pocl_device();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source = kSource;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "matmul", nullptr);

  std::vector<float> host;
  cl_mem buffer = nullptr;
  for (cl_uint argument = 0; argument < 3; ++argument) {
    host.assign(static_cast<std::size_t>(n) * n, static_cast<float>(argument + 1));
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(float), host.data(), nullptr);
    check(clSetKernelArg(kernel, argument, sizeof(cl_mem), static_cast<const void*>(&buffer)));
  }
  check(clSetKernelArg(kernel, 3, sizeof n, &n));

  const std::array<std::size_t, 2> local{16, 16};
  std::chrono::duration<double> taken{};
  // The first launch compiles the kernel for its block size.
  for (int launch = 0; launch < 2; ++launch) {
    const std::array global{static_cast<std::size_t>(n), static_cast<std::size_t>(n)};
    const auto start = std::chrono::steady_clock::now();
    check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), local.data(), 0, nullptr, nullptr));
    check(clFinish(queue));
    taken = std::chrono::steady_clock::now() - start;
  }
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, host.size() * sizeof(float), host.data(), 0, nullptr, nullptr));
  std::printf("%.6f %.0f\n", taken.count(), std::accumulate(host.begin(), host.end(), 0.0));
}
