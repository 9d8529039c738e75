#ifdef __x86_64__
#define LOOPS avx512_loops
#define VECTOR_BYTES 64
#define FEATURES "avx512f,avx512bw,avx512dq,avx512vl,popcnt"
#define TARGET __attribute__((target(FEATURES)))
#define POPCOUNT_TARGET __attribute__((target(FEATURES ",avx512vpopcntdq")))
#include "loops/all.h"
#endif
