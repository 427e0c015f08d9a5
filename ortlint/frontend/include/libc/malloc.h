#pragma once
#include <stdlib.h>

__BEGIN_DECLS
void* memalign(size_t, size_t);
int malloc_trim(size_t);
__END_DECLS
