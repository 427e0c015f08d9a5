#pragma once
#include <sched.h>

__BEGIN_DECLS
#define PTHREAD_COND_INITIALIZER {0}
#define PTHREAD_MUTEX_INITIALIZER {0}
#define PTHREAD_RWLOCK_INITIALIZER {0}
#define PTHREAD_MUTEX_RECURSIVE 1
#define PTHREAD_ONCE_INIT 0
typedef int pthread_key_t, pthread_once_t;
typedef struct { long __state; } pthread_attr_t;
typedef struct { long __state; } pthread_cond_t;
typedef struct { long __state; } pthread_condattr_t;
typedef struct { long __state; } pthread_mutex_t;
typedef struct { long __state; } pthread_mutexattr_t;
typedef struct { long __state; } pthread_rwlock_t;

pthread_t pthread_self(void);
__ORTLINT_NORETURN void pthread_exit(void*);
int pthread_attr_destroy(pthread_attr_t*), pthread_attr_init(pthread_attr_t*), pthread_attr_setstacksize(pthread_attr_t*, size_t),
    pthread_cancel(pthread_t), pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*), pthread_detach(pthread_t),
    pthread_equal(pthread_t, pthread_t), pthread_join(pthread_t, void**), pthread_once(pthread_once_t*, void (*)(void)),
    pthread_setaffinity_np(pthread_t, size_t, const cpu_set_t*), pthread_setname_np(pthread_t, const char*),
    pthread_setschedparam(pthread_t, int, const struct sched_param*);
int pthread_mutex_destroy(pthread_mutex_t*), pthread_mutex_init(pthread_mutex_t*, const pthread_mutexattr_t*),
    pthread_mutex_lock(pthread_mutex_t*), pthread_mutex_trylock(pthread_mutex_t*), pthread_mutex_unlock(pthread_mutex_t*),
    pthread_mutexattr_destroy(pthread_mutexattr_t*), pthread_mutexattr_init(pthread_mutexattr_t*),
    pthread_mutexattr_settype(pthread_mutexattr_t*, int);
int pthread_cond_broadcast(pthread_cond_t*), pthread_cond_destroy(pthread_cond_t*),
    pthread_cond_init(pthread_cond_t*, const pthread_condattr_t*), pthread_cond_signal(pthread_cond_t*),
    pthread_cond_timedwait(pthread_cond_t*, pthread_mutex_t*, const struct timespec*), pthread_cond_wait(pthread_cond_t*, pthread_mutex_t*);
int pthread_rwlock_destroy(pthread_rwlock_t*), pthread_rwlock_init(pthread_rwlock_t*, const void*), pthread_rwlock_rdlock(pthread_rwlock_t*),
    pthread_rwlock_unlock(pthread_rwlock_t*), pthread_rwlock_wrlock(pthread_rwlock_t*);
int pthread_key_create(pthread_key_t*, void (*)(void*)), pthread_key_delete(pthread_key_t), pthread_setspecific(pthread_key_t, const void*);
void* pthread_getspecific(pthread_key_t);
__END_DECLS
