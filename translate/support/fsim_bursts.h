// Moves words through an AXI master whose beats hold several, in bursts that may begin and end anywhere in a beat.
#pragma once

#include <stdint.h>

#if __has_include(<hls_burst_maxi.h>) && !defined(FSIM_SYSTEMC)
#include <hls_burst_maxi.h>
#include <hls_half.h>
#else
#include "fsim_stand_ins.h"
#endif

namespace fsim {

template <typename T, int N>
struct Beat {
  T word[N];
};
template <typename T, int N>
using Port = hls::burst_maxi<Beat<T, N>>;

// Of a power of two.
template <int N>
constexpr int kLog2 = 1 + kLog2<N / 2>;
template <>
constexpr int kLog2<1> = 0;

// The indices from `first` to `last`. In a test of it, `left` and `right` are the two sides at index 0, and the left
// gains `Step` on the right with each index.
struct Span {
  int64_t first;
  int64_t last;

  void keep_if(bool holds) {
#pragma HLS inline
    last = holds ? last : -1;
  }
  template <int Step>
  void keep_at_most(int64_t left, int64_t right) {
#pragma HLS inline
    constexpr int kSize = Step < 0 ? -Step : Step;
    const int64_t room = right - left;
    const int64_t bound = (kSize == 1 || room >= 0 ? room : room - kSize + 1) / kSize;
    if (Step > 0) last = bound < last ? bound : last;
    if (Step < 0) first = -bound > first ? -bound : first;
  }
  template <int Step>
  void keep_less(int64_t left, int64_t right) {
#pragma HLS inline
    keep_at_most<Step>(left, right - 1);
  }
  template <int Step>
  void keep_equal(int64_t left, int64_t right) {
#pragma HLS inline
    keep_at_most<Step>(left, right);
    keep_at_most<-Step>(right, left);
  }
  // `Step` is 1 or -1.
  template <int Step>
  void keep_unequal(int64_t left, int64_t right) {
#pragma HLS inline
    const int64_t equal_at = Step > 0 ? right - left : left - right;
    first += first == equal_at;
    last -= last == equal_at;
  }
};

// An index that matters only if it is from 0 to Count - 1, with that as its range.
template <int Count>
int below(int index) {
#pragma HLS inline
  if ((Count & (Count - 1)) == 0) return index & (Count - 1);
  return unsigned(index) < unsigned(Count) ? index : 0;
}

// A bound that no index reaches need not be exact.
inline int64_t capped(uint64_t bound) {
#pragma HLS inline
  return bound >> 62 != 0 ? int64_t(1) << 62 : int64_t(bound);
}

// In words from the port's address: where the first thread of a line has its data, and what is wanted of the line.
struct Burst {
  int64_t start;
  int64_t first;
  int64_t last;
  bool is_wanted;

  bool any() const {
#pragma HLS inline
    return is_wanted;
  }
  template <int N>
  bool touches(int64_t beat) const {
#pragma HLS inline
    return is_wanted & (beat >= first >> kLog2<N>)&(beat <= last >> kLog2<N>);
  }
};

// Each thread has `Stride` words, of which it uses the first `Used`.
template <int Stride = 1, int Used = 1>
Burst burst_of(int64_t start, const Span& threads) {
#pragma HLS inline
  return {start, start + threads.first * Stride, start + threads.last * Stride + (Used - 1),
          threads.first <= threads.last};
}

template <typename T, int N>
void request_read(Port<T, N>& port, const Burst& burst) {
#pragma HLS inline
  const int64_t first = burst.first >> kLog2<N>;
  if (burst.any()) port.read_request(first, (burst.last >> kLog2<N>)-first + 1);
}

template <typename T, int N>
void request_write(Port<T, N>& port, const Burst& burst) {
#pragma HLS inline
  const int64_t first = burst.first >> kLog2<N>;
  if (burst.any()) port.write_request(first, (burst.last >> kLog2<N>)-first + 1);
}

// Whether, in any line, the first `words` of this trip may lie in two beats. `differing` has the bits in which the
// starts of the lines differ from `origin`.
template <int N, int Step>
bool straddles(int64_t origin, int trip, int words, int64_t differing) {
#pragma HLS inline
  const bool in_first_line = ((origin + trip * Step) & (N - 1)) + words > N;
  const bool in_no_line = N % Step == 0 && ((origin | differing) & (Step - 1)) == 0;
  return (differing & (N - 1)) == 0 ? in_first_line : !in_no_line;
}

// Gives words `trip * Step` onward of a line. `window` holds the last two beats.
template <typename T, int N, int Step>
void read_trip(Port<T, N>& port, const Burst& burst, int trip, bool is_first, T (&window)[2 * N], T (&words)[Step]) {
#pragma HLS inline
  const int64_t end = burst.start + (trip * Step + Step - 1);
  const int at = end & (N - 1);
  if (is_first | (at < Step)) {
    for (int word = 0; word < N; ++word) {
#pragma HLS unroll
      window[word] = window[N + word];
    }
    if (burst.touches<N>(end >> kLog2<N>)) {
      const Beat<T, N> beat = port.read();
      for (int word = 0; word < N; ++word) {
#pragma HLS unroll
        window[N + word] = beat.word[word];
      }
    }
  }
  for (int word = 0; word < Step; ++word) {
#pragma HLS unroll
    words[word] = window[at + (N - Step + 1) + word];
  }
}

// Takes words `trip * Step` onward of a line. `window` holds the beat that is being filled, and `pending` its bytes.
template <typename T, int N, int Step>
void write_trip(Port<T, N>& port, const Burst& burst, int trip, bool is_last, const T (&words)[Step],
                const bool (&wanted)[Step], T (&window)[N], uint64_t& pending) {
#pragma HLS inline
  const int64_t begin = burst.start + trip * Step;
  const int at = begin & (N - 1);
  uint64_t bytes = 0;
  for (int word = 0; word < Step; ++word) {
#pragma HLS unroll
    const uint64_t own = ((uint64_t(1) << sizeof(T)) - 1) << word * sizeof(T);
    bytes |= wanted[word] ? own : 0;
  }
  Beat<T, N> beat;
#pragma HLS array_partition variable = beat.word type = complete dim = 1
  for (int slot = 0; slot < N; ++slot) {
#pragma HLS unroll
    const unsigned word = (slot - at) & (N - 1);
    const T held = window[slot];
    const T given = words[word < Step ? word : 0];
    beat.word[slot] = (word < Step) & (slot >= at) ? given : held;
    window[slot] = word < Step ? given : held;
  }
  const uint64_t filled = pending | bytes << at * sizeof(T);
  const uint64_t spilt = bytes >> 1 >> ((N - at) * sizeof(T) - 1);
  const bool is_full = is_last | (at + Step >= N);
  if (is_full & burst.touches<N>(begin >> kLog2<N>)) port.write(beat, filled);
  pending = is_full ? spilt : filled;
}

// Counts one more write burst, and takes a response if `Most` are waiting already.
template <int Most, typename Master>
void await_beyond(Master& port, int& asked) {
#pragma HLS inline
  if (asked == Most) port.write_response();
  asked += asked != Most;
}

template <typename Master>
void await_all(Master& port, int asked) {
#pragma HLS inline
  for (int answered = 0; answered < asked; ++answered) {
#pragma HLS pipeline II = 1
    port.write_response();
  }
}

// Single accesses.
template <typename T, int N>
T load(Port<T, N>& port, int64_t index) {
#pragma HLS inline
  port.read_request(index >> kLog2<N>, 1);
  const Beat<T, N> beat = port.read();
#pragma HLS array_partition variable = beat.word type = complete dim = 1
  return beat.word[index & (N - 1)];
}

template <typename T, int N>
void store(Port<T, N>& port, int64_t index, T value) {
#pragma HLS inline
  Beat<T, N> beat;
#pragma HLS array_partition variable = beat.word type = complete dim = 1
  for (int slot = 0; slot < N; ++slot) {
#pragma HLS unroll
    beat.word[slot] = value;
  }
  port.write_request(index >> kLog2<N>, 1);
  port.write(beat, ((uint64_t(1) << sizeof(T)) - 1) << (index & (N - 1)) * sizeof(T));
  port.write_response();
}

}  // namespace fsim
