// OpenMP's calls for a program that has one thread. Its pragmas are ignored.
#pragma once
#pragma GCC system_header

#include <time.h>

typedef int omp_lock_t;

static __inline__ int omp_get_thread_num(void) { return 0; }
static __inline__ int omp_get_num_threads(void) { return 1; }
static __inline__ int omp_get_max_threads(void) { return 1; }
static __inline__ int omp_get_num_procs(void) { return 1; }
static __inline__ int omp_in_parallel(void) { return 0; }
static __inline__ void omp_set_num_threads(int __threads) {}
static __inline__ void omp_set_dynamic(int __allowed) {}
static __inline__ void omp_set_nested(int __allowed) {}
static __inline__ void omp_init_lock(omp_lock_t* __lock) {}
static __inline__ void omp_destroy_lock(omp_lock_t* __lock) {}
static __inline__ void omp_set_lock(omp_lock_t* __lock) {}
static __inline__ void omp_unset_lock(omp_lock_t* __lock) {}
static __inline__ double omp_get_wtime(void) { return (double)clock() / CLOCKS_PER_SEC; }
