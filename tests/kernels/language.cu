// Kernels that execution_test.cpp runs both in fsim and, compiled for the host, with a real thread for each thread.
// Each reads `in` and writes only its own threads' elements of `out`. A block has THREADS threads.
#define THREADS 24
#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out)

__device__ unsigned local_id() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ unsigned global_id() {
  return local_id() + THREADS * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
}

KERNEL(indices) {
  out[global_id()] = threadIdx.x + 32 * threadIdx.y + 1024 * threadIdx.z + 32768 * (blockIdx.x + 4 * blockIdx.y + 16 * blockIdx.z);
}

KERNEL(divergent_loops) {
  unsigned n = in[global_id()] % 50 + 1, steps = 0;
  while (n != 1) {
    ++steps;
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    if (steps > 30) break;
    n = 3 * n + 1;
  }
  do steps += n;
  while (++n < local_id());
  out[global_id()] = steps * 1000 + n;
}

KERNEL(leaving_two_loops) {
  unsigned found = 0, wanted = in[global_id()] % 40;
  for (unsigned i = 1; i < 6; ++i) {
    for (unsigned j = 0; j < i + 2; ++j) {
      if (i * j == wanted) goto done;
      if (i + j == wanted) return;
      found += j;
    }
  }
  found += 500;
done:
  out[global_id()] = found;
}

KERNEL(switches_and_short_circuits) {
  unsigned value = in[global_id()], result = 0;
  switch (value % 5) {
    case 0: result += 1;
    case 1: result += 10; break;
    case 3: result = in[local_id()] % 7; break;
    default: result = 99;
  }
  if ((local_id() > 0 && in[global_id() - 1] % 2) || (value % 3 && in[value % 16] % 2)) result += 1000;
  out[global_id()] = result;
}

KERNEL(barriers_in_loops) {
  __shared__ unsigned scan[2][THREADS];
  unsigned t = local_id();
  unsigned *from = scan[0], *to = scan[1];
  from[t] = in[global_id()] % 100;
  for (unsigned step = 1; step < THREADS; step *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= step ? from[t - step] : 0);
    unsigned* swap = from;
    from = to;
    to = swap;
  }
  out[global_id()] = from[t];
}

KERNEL(barrier_under_condition) {
  __shared__ unsigned ring[THREADS];
  __shared__ unsigned again;
  unsigned t = local_id(), value = in[global_id()] % 100;
  if (blockIdx.x % 2 == 1) {
    do {
      ring[t] = value;
      __syncthreads();
      value += ring[(t + 1) % THREADS] + 1;
      if (t == 3) again = value < 3000;
      __syncthreads();
    } while (again);
  }
  out[global_id()] = value;
}

// A thread that returns no longer counts at a barrier, and what it wrote first is seen after it.
KERNEL(returns_before_barriers) {
  __shared__ unsigned left[THREADS];
  unsigned t = local_id(), sum = in[global_id()] % 100;
  if (t >= 16) {
    left[t] = sum;
    return;
  }
  __syncthreads();
  sum += left[16 + t / 2];
  for (unsigned half = 8; half > 0; half /= 2) {
    if (t >= half) {
      left[t] = sum;
      return;
    }
    __syncthreads();
    sum += left[t + half];
  }
  out[global_id()] = sum;
}

KERNEL(two_arrays_through_one_pointer) {
  __shared__ unsigned even[THREADS], odd[THREADS];
  unsigned t = local_id();
  even[t] = odd[t] = t;
  __syncthreads();
  (in[global_id()] % 2 ? odd : even)[THREADS - 1 - t] += 100;
  __syncthreads();
  const unsigned* source = t % 3 == 0 ? in : even;
  out[global_id()] = source[t] + 7 * odd[t];
}

struct Span {
  const unsigned* first;
  short length;
  __device__ const unsigned* begin() const { return first; }
  __device__ const unsigned* end() const { return first + length; }
};
struct Pair {
  unsigned char tag;
  double weight;
};

template <typename T, typename Combine>
__device__ T fold(Span span, T start, Combine combine) {
  for (unsigned value : span) start = combine(start, value);
  return start;
}

KERNEL(structs_and_templates) {
  __shared__ Pair pairs[THREADS];
  unsigned t = local_id();
  pairs[t] = fold(Span{in + t, (short)(t % 5)}, Pair{1, 0.5}, [t](Pair pair, unsigned value) {
    return Pair{(unsigned char)(pair.tag * 3 + value), pair.weight + value % 9 + t};
  });
  __syncthreads();
  Pair other = pairs[THREADS - 1 - t];
  out[global_id()] = other.tag + 256 * (unsigned)(2 * other.weight);
}

__constant__ unsigned primes[6] = {2, 3, 5, 7, 11, 13};

KERNEL(arrays_of_a_thread) {
  const short weights[4] = {-3, 1, 4, 1};
  unsigned sorted[6] = {};
  for (int i = 0; i < 6; ++i) {
    unsigned value = in[(global_id() + i) % 64] % 1000 * primes[i];
    int place = i;
    for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  __syncthreads();
  out[global_id()] = sorted[local_id() % 6] * weights[local_id() % 4];
}

KERNEL(signed_arithmetic) {
  int a = (int)(in[global_id()] % 2001) - 1000, b = (int)local_id() - 12;
  long long wide = (long long)a * 3000000000LL;
  signed char narrow = (signed char)a;
  out[global_id()] = (b != 0 ? a / b + 3 * (a % b) : 0) + (a >> 3) + a / 8 + (unsigned)(wide >> 20) + narrow + (int)(a * 0.37f);
}

KERNEL(unrolled_loops) {
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
#pragma unroll
    for (int j = i; j < 4; ++j) sum = sum * 3 + in[local_id() + j];
  }
#pragma unroll 3
  for (unsigned i = local_id(); i < 100; i += THREADS) sum ^= in[i];
  out[global_id()] = sum;
}
