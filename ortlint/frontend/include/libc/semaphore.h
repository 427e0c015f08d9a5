#pragma once
#include <time.h>

__BEGIN_DECLS
typedef struct { long __state; } sem_t;
int sem_destroy(sem_t*), sem_init(sem_t*, int, unsigned), sem_post(sem_t*), sem_timedwait(sem_t*, const struct timespec*),
    sem_trywait(sem_t*), sem_wait(sem_t*);
__END_DECLS
