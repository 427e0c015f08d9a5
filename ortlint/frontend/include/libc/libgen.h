#pragma once
#include <features.h>

__BEGIN_DECLS
char *basename(char*), *dirname(char*);
__END_DECLS
