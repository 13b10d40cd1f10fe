// Included before every OpenCL source. Clang declares the built-ins, and frontend/opencl_builtins.cpp turns a call of
// `name` into one of `__fsim_cl_name_type`, where the type is that of the first argument. If there is none for a
// vector, it calls the one for its elements on each.
#pragma once

#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ __OPENCL_C_VERSION__
#endif

#define __FSIM_CL(name, type) __fsim_cl_##name##_##type

#include "fsim_geometry.h"
#include "fsim_integers.h"
#include "fsim_reals.h"

// The work-items of a group share a copy between them, and waiting for it is a barrier. Unlike the work-item
// functions, these two do not make a kernel an NDRange.
size_t __fsim_cl_item(void);
size_t __fsim_cl_items(void);
#define event_t int
#define __FSIM_COPY(to, from, count, to_stride, from_stride, event)                        \
  ({                                                                                       \
    __typeof__(&*(to)) __to = (to);                                                        \
    __typeof__(&*(from)) __from = (from);                                                  \
    const int __count = (count), __to_stride = (to_stride), __from_stride = (from_stride); \
    for (int __first = 0; __first < __count; __first += __fsim_cl_items()) {               \
      const int __at = __first + __fsim_cl_item();                                         \
      if (__at < __count) __to[__at * __to_stride] = __from[__at * __from_stride];         \
    }                                                                                      \
    (event);                                                                               \
  })
static inline __attribute__((overloadable)) int __fsim_cl_stride(const __global void* side, int stride) {
  return stride;
}
static inline __attribute__((overloadable)) int __fsim_cl_stride(const __local void* side, int stride) { return 1; }
#define async_work_group_copy(to, from, count, event) __FSIM_COPY(to, from, count, 1, 1, event)
#define async_work_group_strided_copy(to, from, count, stride, event)                                                  \
  ({                                                                                                                   \
    __typeof__(&*(to)) __target = (to);                                                                                \
    __typeof__(&*(from)) __source = (from);                                                                            \
    const int __stride = (stride);                                                                                     \
    __FSIM_COPY(__target, __source, count, __fsim_cl_stride(__target, __stride), __fsim_cl_stride(__source, __stride), \
                event);                                                                                                \
  })
#define wait_group_events(count, events) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// Intel's channels are declared only so far that each use can be refused at its line. `channel` becomes
// __FSIM_CHANNEL once the source enables their extension.
void __fsim_cl_channel(void);
#define __FSIM_CHANNEL extern __constant
#define read_channel_intel(name)      \
  ({                                  \
    __typeof_unqual__(name) __unread; \
    __fsim_cl_channel();              \
    __unread;                         \
  })
#define read_channel_nb_intel(name, valid) ((void)(valid), read_channel_intel(name))
#define write_channel_intel(name, ...) ((void)(__VA_ARGS__), __fsim_cl_channel())
#define write_channel_nb_intel(name, ...) (write_channel_intel(name, __VA_ARGS__), true)
#define read_channel_altera read_channel_intel
#define read_channel_nb_altera read_channel_nb_intel
#define write_channel_altera write_channel_intel
#define write_channel_nb_altera write_channel_nb_intel
