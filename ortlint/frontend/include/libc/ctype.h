#pragma once
#include <sys/types.h>

__BEGIN_DECLS
int isalnum(int), isalpha(int), isascii(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int), islower(int), isprint(int),
    ispunct(int), isspace(int), isupper(int), isxdigit(int), tolower(int), toupper(int);
int isdigit_l(int, locale_t), isxdigit_l(int, locale_t), tolower_l(int, locale_t), toupper_l(int, locale_t);
__END_DECLS
