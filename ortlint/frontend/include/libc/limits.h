// The compiler's own limits.h has the limits of the integer types.
#pragma once

#define MB_LEN_MAX 16
#define NAME_MAX 255
#define PATH_MAX 4096
#define SSIZE_MAX __LONG_MAX__
