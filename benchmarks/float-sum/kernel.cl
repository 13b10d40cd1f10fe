// One sum of n floats, done four ways. docs/opencl.md explains what each costs.
#define WAYS 64    // partial sums
#define GROUP 256  // work-items
#define LANES 16

// Each addition needs the one before it.
__kernel void serial(__global const float* restrict x, __global float* restrict sum, int n) {
  float total = 0;
  add: for (int i = 0; i < n; ++i) total += x[i];
  *sum = total;
}

static float add_up(const float* partial) {
  float total = 0;
#pragma unroll
  for (int way = 0; way < WAYS; ++way) total += partial[way];
  return total;
}

// As threads of a CPU would share the work: each partial sum has a chunk of its own.
__kernel void chunks(__global const float* restrict x, __global float* restrict sum, int n) {
  const int chunk = n / WAYS;
  float partial[WAYS];
#pragma unroll
  for (int way = 0; way < WAYS; ++way) partial[way] = 0;
  add: for (int i = 0; i < chunk; ++i) {
#pragma unroll
    for (int way = 0; way < WAYS; ++way) partial[way] += x[way * chunk + i];
  }
  *sum = add_up(partial);
}

// The same adders, but each trip reads neighbours.
__kernel void consecutive(__global const float* restrict x, __global float* restrict sum, int n) {
  float partial[WAYS];
#pragma unroll
  for (int way = 0; way < WAYS; ++way) partial[way] = 0;
  add: for (int i = 0; i < n / WAYS; ++i) {
#pragma unroll
    for (int way = 0; way < WAYS; ++way) partial[way] += x[i * WAYS + way];
  }
  *sum = add_up(partial);
}

// Each work-group sums its elements in a tree. The host adds up the groups' sums.
__attribute__((reqd_work_group_size(GROUP, 1, 1), num_simd_work_items(LANES)))
__kernel void tree(__global const float* restrict x, __global float* restrict sum, int n) {
  __local float level[GROUP];
  const int item = get_local_id(0);
  const int i = get_global_id(0);
  level[item] = i < n ? x[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  halve: for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    if (item < reach) level[item] += level[item + reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == 0) sum[get_group_id(0)] = level[0];
}
