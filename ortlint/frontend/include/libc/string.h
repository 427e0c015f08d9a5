#pragma once
#include <sys/types.h>

__BEGIN_DECLS
void *memchr(const void*, int, size_t), *memcpy(void*, const void*, size_t), *memmove(void*, const void*, size_t),
    *memset(void*, int, size_t);
void bzero(void*, size_t);
int memcmp(const void*, const void*, size_t), strcasecmp(const char*, const char*), strcmp(const char*, const char*),
    strcoll(const char*, const char*), strcoll_l(const char*, const char*, locale_t), strncasecmp(const char*, const char*, size_t),
    strncmp(const char*, const char*, size_t);
char *stpcpy(char*, const char*), *strcat(char*, const char*), *strcpy(char*, const char*), *strdup(const char*),
    *strncat(char*, const char*, size_t), *strncpy(char*, const char*, size_t), *strndup(const char*, size_t);
char *strcasestr(const char*, const char*), *strchr(const char*, int), *strpbrk(const char*, const char*), *strrchr(const char*, int),
    *strsep(char**, const char*), *strstr(const char*, const char*), *strtok(char*, const char*), *strtok_r(char*, const char*, char**);
char *strerror(int), *strerror_r(int, char*, size_t), *strsignal(int);
size_t strcspn(const char*, const char*), strlen(const char*), strnlen(const char*, size_t), strspn(const char*, const char*),
    strxfrm(char*, const char*, size_t), strxfrm_l(char*, const char*, size_t, locale_t);
__END_DECLS
