/* Chooses among the compiled instruction sets at run time. */
#include <string.h>

#include "loops.h"

int find_loops(const char *name, Loops *loops) {
    if (!strcmp(name, "baseline")) {
        *loops = baseline_loops;
        return 1;
    }
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("popcnt")) return 0;
    if (!strcmp(name, "avx2")) {
        *loops = avx2_loops;
        return 1;
    }
    if (!strcmp(name, "avx512") && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        *loops = avx512_loops;
        /* The first AVX-512 processors lack vector popcount. */
        if (!__builtin_cpu_supports("avx512vpopcntdq")) loops->correlate = avx2_loops.correlate;
        return 1;
    }
#endif
    return 0;
}
