// Patterns that FCUDA's own translator gets wrong. They share one file, and the names of their tasks, on purpose.

// A burst that lands in the middle of an array.
#pragma FCUDA GRID x_dim=16
__global__ void middle(const int* in, int* out) {
  __shared__ int row[48];
  int t = threadIdx.x;
#pragma FCUDA COMPUTE begin name=clear cores=[1]
  row[t] = row[16 + t] = row[32 + t] = -1;
#pragma FCUDA COMPUTE end name=clear cores=[1]
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
  row[5 + t] = in[2 + t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[out] size=[48]
  out[t] = row[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[out] size=[48]
}

// `mine` lives across the two thread loops of one task.
#pragma FCUDA GRID x_dim=16
#pragma FCUDA COREINFO num_cores=3 pipeline=no
__global__ void crossing(const int* in, int* out) {
  __shared__ int row[16];
  int t = threadIdx.x;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
  row[t] = in[t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
#pragma FCUDA COMPUTE begin name=work cores=[1] unroll=2
  int mine = row[t] * row[t];
  __syncthreads();
  row[15 - t] = mine;
#pragma FCUDA COMPUTE end name=work cores=[1] unroll=2
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
  out[t] = row[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
}

// Lanes with no banks of their own.
#pragma FCUDA GRID x_dim=16
__global__ void unrolled(const int* in, int* out) {
  __shared__ int row[16];
  int t = threadIdx.x;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
  row[t] = in[t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
#pragma FCUDA COMPUTE begin name=work cores=[1] unroll=4 mpart=1 array_split=[row]
  row[t] += 100;
#pragma FCUDA COMPUTE end name=work cores=[1] unroll=4 mpart=1 array_split=[row]
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
  out[t] = row[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
}

// Each lane writes into another lane's bank.
#pragma FCUDA GRID x_dim=16
__global__ void reversing(const int* in, int* out) {
  __shared__ int row[16], turned[16];
  int t = threadIdx.x;
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
  row[t] = in[t];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
#pragma FCUDA COMPUTE begin name=work cores=[1] unroll=2 mpart=2 array_split=[row|turned]
  turned[15 - t] = row[t];
#pragma FCUDA COMPUTE end name=work cores=[1] unroll=2 mpart=2 array_split=[row|turned]
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
  out[t] = turned[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
}

// The first and the last block hang over the ends of `in`.
#pragma FCUDA GRID x_dim=16
__global__ void clipped(const int* in, int* out) {
  __shared__ int row[16];
  int t = threadIdx.x;
  int i = blockIdx.x * 16 - 3 + t;
#pragma FCUDA COMPUTE begin name=clear cores=[1]
  row[t] = -1;
#pragma FCUDA COMPUTE end name=clear cores=[1]
#pragma FCUDA TRANSFER begin name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
  if (i >= 0 && i < 40) row[t] = in[i];
#pragma FCUDA TRANSFER end name=fetch type=burst cores=[1] dir=[0] pointer=[in] size=[16]
#pragma FCUDA TRANSFER begin name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
  out[blockIdx.x * 16 + t] = row[t];
#pragma FCUDA TRANSFER end name=write type=burst cores=[1] dir=[1] pointer=[out] size=[16]
}
