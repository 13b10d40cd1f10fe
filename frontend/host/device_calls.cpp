// The runtime's calls about errors, the device, streams and events.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "frontend/host/host.h"

struct CUevent_st {
  bool timed = true;
  std::int64_t recorded_at = 0;  // 0: never
};

namespace fsim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
std::map<cudaLimit, std::size_t> limits = {
    {cudaLimitStackSize, 1 << 10}, {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitMallocHeapSize, 1 << 23}};

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* text;
};

ErrorText describe(cudaError_t error) {
#define FSIM_ERROR_TEXT(name, code, text) {name, #name, text},
  static const std::vector<ErrorText> all = {__FSIM_ERRORS(FSIM_ERROR_TEXT)};
  const auto found = std::ranges::find(all, error, &ErrorText::code);
  return found != all.end() ? *found : ErrorText{error, "unrecognized error code", "unrecognized error code"};
}

std::int64_t property(const char* name, std::int64_t otherwise) {
  const auto& given = host().request.gpu.properties;
  return given.contains(name) ? given.at(name) : otherwise;
}

cudaError_t check_device(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice, fmt::format("there is no device {}, only 0", device));
}

}  // namespace

cudaError_t fail(cudaError_t error, const std::string& reason, const char* id) {
  host().ask(
      {Message::Kind::Warn, {}, fmt::format("{}{}{}; the program gets {}", id, '\0', reason, describe(error).name)});
  return last_error = error;
}

std::vector<std::string> gpu_property_names() {
#define FSIM_PROPERTY_NAME(type, member, attribute, code, value) #member,
  return {"totalGlobalMem", __FSIM_PROPERTIES(FSIM_PROPERTY_NAME)};
}

Exports device_exports() {
  return {
      FSIM_EXPORT(cudaGetLastError),        FSIM_EXPORT(cudaPeekAtLastError),    FSIM_EXPORT(cudaGetErrorString),
      FSIM_EXPORT(cudaGetErrorName),        FSIM_EXPORT(cudaSetDevice),          FSIM_EXPORT(cudaDeviceReset),
      FSIM_EXPORT(cudaGetDeviceProperties), FSIM_EXPORT(cudaDeviceGetAttribute), FSIM_EXPORT(cudaDeviceSetLimit),
      FSIM_EXPORT(cudaDeviceGetLimit),      FSIM_EXPORT(cudaStreamCreate),       FSIM_EXPORT(cudaEventCreateWithFlags),
      FSIM_EXPORT(cudaEventDestroy),        FSIM_EXPORT(cudaEventRecord),        FSIM_EXPORT(cudaEventElapsedTime)};
}

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }
const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
cudaError_t cudaSetDevice(int device) { return check_device(device); }

// Allocations stay, since programs free them afterwards.
cudaError_t cudaDeviceReset() {
  host().ask({Message::Kind::Reset});
  return last_error = cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* found, int device) {
  if (const cudaError_t error = check_device(device)) return error;
  *found = {.totalGlobalMem = static_cast<std::size_t>(property("totalGlobalMem", std::int64_t{4} << 30)),
            .warpSize = 32,
            .maxThreadsDim = {1024, 1024, 64},
            .maxGridSize = {0x7fffffff, 65535, 65535},
            .maxTexture2D = {131072, 65536},
            .maxTexture3D = {16384, 16384, 16384},
            .maxTexture1DLayered = {32768, 2048},
            .maxTexture2DLayered = {32768, 32768, 2048}};
  host().request.gpu.name.copy(found->name, sizeof found->name - 1);
#define FSIM_SET_PROPERTY(type, member, attribute, code, value) \
  found->member = static_cast<type>(property(#member, value));
  __FSIM_PROPERTIES(FSIM_SET_PROPERTY)
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* found, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp all{};
  if (const cudaError_t error = cudaGetDeviceProperties(&all, device)) return error;
#define FSIM_ATTRIBUTE_VALUE(type, member, name, code, value) {code, static_cast<int>(all.member)},
  std::map<int, int> values = {{cudaDevAttrWarpSize, all.warpSize}, __FSIM_PROPERTIES(FSIM_ATTRIBUTE_VALUE)};
  for (int dim = 0; dim < 3; ++dim) {
    values[cudaDevAttrMaxBlockDimX + dim] = all.maxThreadsDim[dim];
    values[cudaDevAttrMaxGridDimX + dim] = all.maxGridSize[dim];
  }
  if (!values.contains(attribute))
    return fail(cudaErrorInvalidValue, fmt::format("the device has no attribute {}", static_cast<int>(attribute)));
  *found = values.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  const std::scoped_lock lock(host().mutex);
  limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  const std::scoped_lock lock(host().mutex);
  *value = limits[limit];
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  static std::atomic<std::int64_t> last = address_of(cudaStreamPerThread);
  host().status.made_stream = true;
  *stream = at_address<CUstream_st>(++last);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = new CUevent_st{(flags & cudaEventDisableTiming) == 0};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  if (event == nullptr) return fail(cudaErrorInvalidResourceHandle, "this event was never created");
  event->recorded_at = event->timed ? tick() : 0;
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (start == nullptr || end == nullptr || start->recorded_at == 0 || end->recorded_at == 0)
    return fail(cudaErrorInvalidResourceHandle, "one of these events has no time");
  *milliseconds = static_cast<float>(end->recorded_at - start->recorded_at);
  return cudaSuccess;
}

}  // extern "C"
}  // namespace fsim
