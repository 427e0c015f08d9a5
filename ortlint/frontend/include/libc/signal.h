#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGCHLD 17
#define SIG_DFL ((sighandler_t)0)
#define SIG_IGN ((sighandler_t)1)
#define SIG_ERR ((sighandler_t)-1)
#define SIG_BLOCK 0
#define SA_SIGINFO 4
#define SA_RESTART 0x10000000
typedef int sig_atomic_t;
typedef void (*sighandler_t)(int);
typedef struct { long __bits[16]; } sigset_t;
typedef struct { int si_code, si_signo; void* si_addr; } siginfo_t;
struct sigaction { sighandler_t sa_handler; void (*sa_sigaction)(int, siginfo_t*, void*); sigset_t sa_mask; int sa_flags; };
sighandler_t signal(int, sighandler_t);
int kill(pid_t, int), raise(int), sigaction(int, const struct sigaction*, struct sigaction*), sigaddset(sigset_t*, int),
    sigemptyset(sigset_t*), sigfillset(sigset_t*), sigprocmask(int, const sigset_t*, sigset_t*);
__END_DECLS
