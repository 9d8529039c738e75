#ifdef __x86_64__
#define LOOPS avx2_loops
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,popcnt")))
#define POPCOUNT_TARGET TARGET
#include "loops/all.h"
#endif
