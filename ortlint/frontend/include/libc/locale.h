#pragma once
#include <sys/types.h>

__BEGIN_DECLS
#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_MONETARY 4
#define LC_MESSAGES 5
#define LC_ALL 6
#define LC_CTYPE_MASK 1
#define LC_NUMERIC_MASK 2
#define LC_TIME_MASK 4
#define LC_COLLATE_MASK 8
#define LC_MONETARY_MASK 16
#define LC_MESSAGES_MASK 32
#define LC_ALL_MASK 63
struct lconv { char *currency_symbol, *decimal_point, *grouping, *thousands_sep; };
struct lconv* localeconv(void);
char* setlocale(int, const char*);
locale_t newlocale(int, const char*, locale_t), uselocale(locale_t);
void freelocale(locale_t);
__END_DECLS
