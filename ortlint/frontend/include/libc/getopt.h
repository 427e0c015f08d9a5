#pragma once
#include <unistd.h>

__BEGIN_DECLS
#define no_argument 0
#define required_argument 1
#define optional_argument 2
struct option { const char* name; int has_arg, *flag, val; };
int getopt_long(int, char* const*, const char*, const struct option*, int*);
__END_DECLS
