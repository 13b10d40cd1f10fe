// The marks that a program leaves for NVIDIA's profiler. They have no effect.
#pragma once
#pragma GCC system_header

typedef unsigned long long nvtxRangeId_t;

static __inline__ int nvtxRangePushA(const char* __name) { return 0; }
static __inline__ int nvtxRangePop(void) { return 0; }
static __inline__ void nvtxMarkA(const char* __name) {}
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* __name) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t __range) {}
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
