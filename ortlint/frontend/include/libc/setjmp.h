#pragma once
#include <features.h>

__BEGIN_DECLS
typedef long jmp_buf[25];
int setjmp(jmp_buf);
__ORTLINT_NORETURN void longjmp(jmp_buf, int);
__END_DECLS
