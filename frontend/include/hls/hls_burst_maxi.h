// hls::burst_maxi: an m_axi port whose bursts the code requests itself. Offsets and lengths count elements.
#pragma once

#include <stddef.h>

#include "ap_int.h"
#include "fsim/prologue.h"

namespace hls {

template <typename T>
class burst_maxi {
 public:
  burst_maxi(T* pointer) : pointer_(pointer) {}

  void read_request(size_t offset, unsigned length) { __fsim_hls_request(pointer_ + offset, 0, length * sizeof(T)); }
  T read() { return *next(0); }

  void write_request(size_t offset, unsigned length) { __fsim_hls_request(pointer_ + offset, 1, length * sizeof(T)); }
  void write(const T& value) { *next(1) = value; }
  // Writes the bytes whose bit is set.
  void write(const T& value, ap_int<sizeof(T)> byte_enable) {
    unsigned char* to = reinterpret_cast<unsigned char*>(next(1));
    const unsigned char* from = reinterpret_cast<const unsigned char*>(&value);
    for (size_t byte = 0; byte < sizeof(T); ++byte) {
#pragma HLS unroll
      if (byte_enable[byte]) to[byte] = from[byte];
    }
  }
  void write_response() { __fsim_hls_response(pointer_, 1); }

 private:
  T* next(long long writes) { return (T*)((char*)pointer_ + __fsim_hls_beat(pointer_, writes, sizeof(T))); }

  T* pointer_;
};

}  // namespace hls

#include "fsim/epilogue.h"
