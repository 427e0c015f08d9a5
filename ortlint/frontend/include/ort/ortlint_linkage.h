// Kept apart because the providers' headers are also used with a real SDK that lacks them.
#pragma once

#ifdef __cplusplus
#define ORTLINT_C_LINKAGE extern "C"
#else
#define ORTLINT_C_LINKAGE
#endif
