#pragma once
#include <sys/types.h>

__BEGIN_DECLS
enum { DT_UNKNOWN, DT_FIFO, DT_CHR, DT_DIR = 4, DT_BLK = 6, DT_REG = 8, DT_LNK = 10, DT_SOCK = 12 };
typedef struct __dirstream DIR;
struct dirent { ino_t d_ino; unsigned char d_type; char d_name[256]; };
DIR* opendir(const char*);
struct dirent* readdir(DIR*);
int closedir(DIR*);
void rewinddir(DIR*);
__END_DECLS
