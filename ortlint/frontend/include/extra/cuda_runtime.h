// The CUDA runtime's C++ additions, and what kernels see.
#pragma once
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_runtime_api.h"

#define ORTLINT_CUDA_VECTORS(name, T) \
  typedef struct name##2 { T x, y; } name##2; typedef struct name##3 { T x, y, z; } name##3; \
  typedef struct name##4 { T x, y, z, w; } name##4; \
  name##2 make_##name##2(T, T); name##3 make_##name##3(T, T, T); name##4 make_##name##4(T, T, T, T);
ORTLINT_CUDA_VECTORS(float, float) ORTLINT_CUDA_VECTORS(int, int)
ORTLINT_CUDA_VECTORS(uchar, unsigned char) ORTLINT_CUDA_VECTORS(uint, unsigned)

#ifdef __cplusplus
template <class T> cudaError_t cudaHostAlloc(T**, size_t, unsigned);
template <class T> cudaError_t cudaMalloc(T**, size_t);
template <class T> cudaError_t cudaMallocAsync(T**, size_t, cudaStream_t);
template <class T> cudaError_t cudaMallocHost(T**, size_t, unsigned = 0);
template <class T> cudaError_t cudaMallocManaged(T**, size_t, unsigned = cudaMemAttachGlobal);
template <class T> cudaError_t cudaMallocPitch(T**, size_t*, size_t, size_t);

struct dim3 {
  dim3(unsigned = 1, unsigned = 1, unsigned = 1);
  unsigned x, y, z;
};
// Clang turns `kernel<<<...>>>` into a call to one of these.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr),
    __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t = 0, cudaStream_t = nullptr);

#ifdef __CUDACC__
extern const uint3 blockIdx, threadIdx;
extern const dim3 blockDim, gridDim;
void __syncthreads();
float __expf(float), __fdividef(float, float), rsqrtf(float);
template <class T, class U> T atomicAdd(T*, U);
template <class T, class U> T atomicMax(T*, U);
template <class T, class U> T atomicMin(T*, U);
template <class T, class U> decltype(T() + U()) max(T, U);
template <class T, class U> decltype(T() + U()) min(T, U);
#endif
#endif
