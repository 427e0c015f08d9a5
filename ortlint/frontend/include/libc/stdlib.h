#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define MB_CUR_MAX ((size_t)4)
#define RAND_MAX __INT_MAX__
#define alloca(size) __builtin_alloca(size)
#define _alloca(size) __builtin_alloca(size)

void *aligned_alloc(size_t, size_t), *calloc(size_t, size_t), *malloc(size_t), *realloc(void*, size_t);
void free(void*);
int posix_memalign(void**, size_t, size_t);

__ORTLINT_NORETURN void _Exit(int), abort(void), exit(int), quick_exit(int);
int at_quick_exit(void (*)(void)), atexit(void (*)(void)), mkstemp(char*), putenv(char*), setenv(const char*, const char*, int),
    system(const char*), unsetenv(const char*);
char *getenv(const char*), *mkdtemp(char*), *realpath(const char*, char*);

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);
int abs(int), atoi(const char*), rand(void), rand_r(unsigned*);
long atol(const char*), labs(long), random(void), strtol(const char*, char**, int);
long long atoll(const char*), llabs(long long), strtoll(const char*, char**, int), strtoll_l(const char*, char**, int, locale_t);
unsigned long strtoul(const char*, char**, int);
unsigned long long strtoull(const char*, char**, int), strtoull_l(const char*, char**, int, locale_t);
float strtof(const char*, char**), strtof_l(const char*, char**, locale_t);
double atof(const char*), drand48(void), strtod(const char*, char**), strtod_l(const char*, char**, locale_t);
long double strtold(const char*, char**), strtold_l(const char*, char**, locale_t);
void srand(unsigned), srand48(long), srandom(unsigned);

void* bsearch(const void*, const void*, size_t, size_t, int (*)(const void*, const void*));
void qsort(void*, size_t, size_t, int (*)(const void*, const void*));

int mblen(const char*, size_t), mbtowc(wchar_t*, const char*, size_t), wctomb(char*, wchar_t);
size_t mbstowcs(wchar_t*, const char*, size_t), wcstombs(char*, const wchar_t*, size_t);
__END_DECLS
