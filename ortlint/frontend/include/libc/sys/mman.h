#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define MAP_SHARED 1
#define MAP_PRIVATE 2
#define MAP_ANONYMOUS 32
#define MAP_FAILED ((void*)-1)
#define MADV_SEQUENTIAL 2
#define MADV_WILLNEED 3
void* mmap(void*, size_t, int, int, int, off_t);
int madvise(void*, size_t, int), mlock(const void*, size_t), munmap(void*, size_t), shm_open(const char*, int, mode_t), shm_unlink(const char*);
__END_DECLS
