#pragma once
#include <features.h>
#include <stddef.h>
#include <stdint.h>

__BEGIN_DECLS
typedef long blkcnt_t, blksize_t, clock_t, off_t, off64_t, ssize_t, suseconds_t, time_t;
typedef unsigned long dev_t, ino_t, nlink_t, pthread_t, u_int64_t, u_long, ulong;
typedef int clockid_t, key_t, pid_t;
typedef unsigned gid_t, id_t, mode_t, u_int, u_int32_t, uid_t, uint, useconds_t;
typedef unsigned short u_int16_t, u_short, ushort;
typedef unsigned char u_char, u_int8_t;
typedef struct __locale_struct* locale_t;
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
__END_DECLS
