#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define S_IFMT 0170000
#define S_IFDIR 0040000
#define S_IFREG 0100000
#define S_IFLNK 0120000
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IXUSR 0100
#define S_IRWXU 0700
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IXGRP 010
#define S_IRWXG 070
#define S_IROTH 04
#define S_IWOTH 02
#define S_IXOTH 01
#define S_IRWXO 07
struct stat {
  dev_t st_dev; ino_t st_ino; mode_t st_mode; nlink_t st_nlink; uid_t st_uid; gid_t st_gid; off_t st_size;
  blksize_t st_blksize; blkcnt_t st_blocks; time_t st_atime, st_ctime, st_mtime; struct timespec st_atim, st_ctim, st_mtim;
};
int chmod(const char*, mode_t), fstat(int, struct stat*), lstat(const char*, struct stat*), mkdir(const char*, mode_t),
    stat(const char*, struct stat*);
__END_DECLS
