// The allocator of libobs, from which a plugin takes the struct of each filter.
#pragma once

void* bmalloc(__SIZE_TYPE__);
void* bzalloc(__SIZE_TYPE__);
void* brealloc(void*, __SIZE_TYPE__);
void bfree(void*);
