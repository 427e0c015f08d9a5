#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define RUSAGE_SELF 0
struct rusage { struct timeval ru_utime, ru_stime; long ru_maxrss; };
int getrusage(int, struct rusage*);
__END_DECLS
