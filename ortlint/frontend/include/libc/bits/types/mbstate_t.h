#pragma once

typedef struct { int __state[2]; } mbstate_t;
