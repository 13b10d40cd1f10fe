// hls::stream. The object holds only the word in transit; fsim keeps the queue.
#pragma once

#include <stddef.h>

#include "fsim/prologue.h"

namespace hls {

template <typename T, int Depth = 0>
class stream;

template <typename T>
class stream<T, 0> {
 public:
  using value_type = T;

  constexpr stream() : bytes_{} {}
  constexpr stream(const char* /*name*/) : bytes_{} {}
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;

  void write(const T& value) {
    __builtin_memcpy(&word_, &value, sizeof(T));
    __fsim_hls_push(&word_, sizeof(T));
  }
  T read() {
    __fsim_hls_pop(&word_, sizeof(T));
    return word_;
  }
  void read(T& value) { value = read(); }
  void operator<<(const T& value) { write(value); }
  void operator>>(T& value) { read(value); }

  // As in C simulation, a stream is never full.
  size_t size() const { return __fsim_hls_level(&word_, sizeof(T)); }
  bool empty() const { return size() == 0; }
  bool full() const { return __fsim_hls_level(&word_, sizeof(T)) < 0; }
  bool read_nb(T& value) {
    if (empty()) return false;
    read(value);
    return true;
  }
  bool write_nb(const T& value) {
    if (full()) return false;
    write(value);
    return true;
  }
  void set_name(const char* /*name*/) {}

 private:
  // A union, so that making a stream runs no constructor of T.
  union {
    T word_;
    char bytes_;
  };
};

template <typename T, int Depth>
class stream : public stream<T, 0> {
 public:
  using stream<T, 0>::stream;
};

}  // namespace hls

#include "fsim/epilogue.h"
