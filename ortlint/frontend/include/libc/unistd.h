#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84

int access(const char*, int), chdir(const char*), close(int), dup(int), dup2(int, int), fsync(int), ftruncate(int, off_t), isatty(int),
    pipe(int*), rmdir(const char*), symlink(const char*, const char*), unlink(const char*);
ssize_t pread(int, void*, size_t, off_t), read(int, void*, size_t), readlink(const char*, char*, size_t), write(int, const void*, size_t);
off_t lseek(int, off_t, int);
char* getcwd(char*, size_t);

__ORTLINT_NORETURN void _exit(int);
pid_t fork(void), getpid(void), getppid(void);
uid_t geteuid(void), getuid(void);
int execl(const char*, const char*, ...), execv(const char*, char* const*), execvp(const char*, char* const*),
    gethostname(char*, size_t), getpagesize(void), usleep(useconds_t);
unsigned alarm(unsigned), sleep(unsigned);
long syscall(long, ...), sysconf(int);

extern char* optarg;
extern int opterr, optind, optopt;
int getopt(int, char* const*, const char*);
__END_DECLS
