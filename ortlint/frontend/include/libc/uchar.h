#pragma once
#include <bits/types/mbstate_t.h>
#include <sys/types.h>

__BEGIN_DECLS
#ifndef __cplusplus
typedef uint16_t char16_t;
typedef uint32_t char32_t;
#endif
size_t c16rtomb(char*, char16_t, mbstate_t*), c32rtomb(char*, char32_t, mbstate_t*),
    mbrtoc16(char16_t*, const char*, size_t, mbstate_t*), mbrtoc32(char32_t*, const char*, size_t, mbstate_t*);
__END_DECLS
