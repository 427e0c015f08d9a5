#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define TIME_UTC 1
struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; long tm_gmtoff; const char* tm_zone; };
clock_t clock(void);
time_t mktime(struct tm*), time(time_t*), timegm(struct tm*);
double difftime(time_t, time_t);
int clock_gettime(clockid_t, struct timespec*), nanosleep(const struct timespec*, struct timespec*), timespec_get(struct timespec*, int);
struct tm *gmtime(const time_t*), *gmtime_r(const time_t*, struct tm*), *localtime(const time_t*), *localtime_r(const time_t*, struct tm*);
char *asctime(const struct tm*), *ctime(const time_t*), *strptime(const char*, const char*, struct tm*);
size_t strftime(char*, size_t, const char*, const struct tm*), strftime_l(char*, size_t, const char*, const struct tm*, locale_t);
__END_DECLS
