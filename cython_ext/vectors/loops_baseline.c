/* SSE2 on x86-64, NEON on Arm: whatever the compiler may assume. */
#define LOOPS baseline_loops
#define VECTOR_BYTES 16
#define TARGET
#define POPCOUNT_TARGET
#include "loops/all.h"
