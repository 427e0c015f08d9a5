// OpenHarmony's access to the files of an application package.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef struct NativeResourceManager NativeResourceManager;
typedef struct RawFile RawFile;
RawFile* OH_ResourceManager_OpenRawFile(const NativeResourceManager*, const char*);
long OH_ResourceManager_GetRawFileSize(RawFile*);
int OH_ResourceManager_ReadRawFile(const RawFile*, void*, size_t);
void OH_ResourceManager_CloseRawFile(RawFile*);
#ifdef __cplusplus
}
#endif
