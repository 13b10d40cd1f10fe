// Included before every HLS source: the calls through which pragmas, streams and bursts reach fsim.
#pragma once

#define __SYNTHESIS__ 1

#ifdef __cplusplus
extern "C" {
#endif
void __fsim_hls_pragma(int index, const volatile void* variable, long long bytes, ...);
void __fsim_hls_assert(int holds);
void __fsim_hls_pop(void* stream, long long bytes);
void __fsim_hls_push(void* stream, long long bytes);
long long __fsim_hls_level(const void* stream, long long bytes);
void __fsim_hls_request(const void* first, long long writes, long long bytes);
long long __fsim_hls_beat(const void* array, long long writes, long long bytes);
void __fsim_hls_response(const void* array, long long writes);
#ifdef __cplusplus
}
#define __FSIM_PRAGMA(...) (__builtin_is_constant_evaluated() ? (void)0 : __fsim_hls_pragma(__VA_ARGS__))
#define __FSIM_ADDRESS(...) __builtin_addressof(__VA_ARGS__)
#define __FSIM_SIZED(...) __is_complete_type(__remove_extent(__remove_pointer(__typeof__(__VA_ARGS__))))
#else
#define __FSIM_PRAGMA(...) __fsim_hls_pragma(__VA_ARGS__)
#define __FSIM_ADDRESS(...) &(__VA_ARGS__)
#define __FSIM_SIZED(...) 1
#endif
// Its address, and its size or, for a pointer or an array, that of what it points to. The size tells a struct from its
// first field.
#define __FSIM_VARIABLE(...)                                                                                  \
  __FSIM_ADDRESS(__VA_ARGS__),                                                                                \
      sizeof(*__builtin_choose_expr(                                                                          \
          __builtin_classify_type((__VA_ARGS__)) == __builtin_classify_type("") && __FSIM_SIZED(__VA_ARGS__), \
          (__VA_ARGS__), __FSIM_ADDRESS(__VA_ARGS__)))
#define __FSIM_NUMBER(...) (long long)(__VA_ARGS__)
#define __FSIM_STATEMENT(...) __FSIM_PRAGMA(__VA_ARGS__);
// For a pragma where only one statement may stand, such as before the body of a loop without braces.
#define __FSIM_PREFIX(...)             \
  if (__FSIM_PRAGMA(__VA_ARGS__), 0) { \
  } else
