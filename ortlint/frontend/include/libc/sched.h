#pragma once
#include <time.h>

__BEGIN_DECLS
#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
#define CPU_ZERO(set) ((set)->__bits = 0)
#define CPU_SET(cpu, set) ((set)->__bits |= 1UL << (cpu))
typedef struct { unsigned long __bits; } cpu_set_t;
struct sched_param { int sched_priority; };
int sched_get_priority_max(int), sched_getaffinity(pid_t, size_t, cpu_set_t*), sched_setaffinity(pid_t, size_t, const cpu_set_t*),
    sched_yield(void);
__END_DECLS
