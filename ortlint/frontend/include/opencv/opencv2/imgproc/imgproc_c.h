#include "types_c.h"
