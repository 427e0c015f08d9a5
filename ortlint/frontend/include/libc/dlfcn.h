#pragma once
#include <features.h>

__BEGIN_DECLS
#define RTLD_DEFAULT ((void*)0)
#define RTLD_LOCAL 0
#define RTLD_LAZY 1
#define RTLD_NOW 2
#define RTLD_NOLOAD 4
#define RTLD_GLOBAL 256
typedef struct { const char *dli_fname, *dli_sname; void *dli_fbase, *dli_saddr; } Dl_info;
void *dlopen(const char*, int), *dlsym(void*, const char*);
int dladdr(const void*, Dl_info*), dlclose(void*);
char* dlerror(void);
__END_DECLS
