#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef struct AAssetManager AAssetManager;
typedef struct AAsset AAsset;
enum { AASSET_MODE_UNKNOWN, AASSET_MODE_RANDOM, AASSET_MODE_STREAMING, AASSET_MODE_BUFFER };
AAsset* AAssetManager_open(AAssetManager*, const char*, int);
const void* AAsset_getBuffer(AAsset*);
long AAsset_getLength(AAsset*), AAsset_getLength64(AAsset*), AAsset_getRemainingLength(AAsset*);
int AAsset_read(AAsset*, void*, size_t);
void AAsset_close(AAsset*);
#ifdef __cplusplus
}
#endif
