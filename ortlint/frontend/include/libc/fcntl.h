#pragma once
#include <sys/stat.h>

__BEGIN_DECLS
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#define O_CLOEXEC 02000000
#define F_GETFL 3
#define F_SETFL 4
int creat(const char*, mode_t), fcntl(int, int, ...), open(const char*, int, ...);
__END_DECLS
