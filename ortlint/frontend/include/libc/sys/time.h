#pragma once
#include <time.h>

__BEGIN_DECLS
int gettimeofday(struct timeval*, void*);
__END_DECLS
