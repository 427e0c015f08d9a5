// Shared by the stand-ins for the C library, which describe a 64-bit POSIX system.
#pragma once

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif
#define __ORTLINT_NORETURN __attribute__((__noreturn__))

// Without this, libc++ wants the character tables of a C library that it knows.
#define _LIBCPP_PROVIDES_DEFAULT_RUNE_TABLE
