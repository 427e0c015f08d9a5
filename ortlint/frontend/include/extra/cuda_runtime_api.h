// The CUDA runtime: errors, devices, streams and memory.
#pragma once
#include <stddef.h>

#ifndef __global__
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
#endif
#define CUDART_VERSION 12000
#define CUDART_CB

#ifdef __cplusplus
#define ORTLINT_OPTIONAL = {}
extern "C" {
#else
#define ORTLINT_OPTIONAL
#endif

typedef enum cudaError {
  cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInsufficientDriver = 35, cudaErrorNoDevice = 100,
  cudaErrorNotReady = 600, cudaErrorUnknown = 999
} cudaError_t;
const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
cudaError_t cudaGetLastError(void), cudaPeekAtLastError(void);

typedef struct cudaDeviceProp {
  char name[256];
  int clockRate, integrated, major, maxThreadsPerBlock, minor, multiProcessorCount, warpSize;
  size_t sharedMemPerBlock, totalGlobalMem;
} cudaDeviceProp;
cudaError_t cudaDeviceReset(void), cudaDeviceSynchronize(void), cudaDriverGetVersion(int*), cudaGetDevice(int*), cudaGetDeviceCount(int*),
    cudaGetDeviceProperties(cudaDeviceProp*, int), cudaRuntimeGetVersion(int*), cudaSetDevice(int), cudaThreadSynchronize(void);

typedef struct CUevent_st* cudaEvent_t;
typedef struct CUstream_st* cudaStream_t;
enum { cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming, cudaStreamDefault = 0, cudaStreamNonBlocking };
#define cudaStreamPerThread ((cudaStream_t)2)
cudaError_t cudaEventCreate(cudaEvent_t*), cudaEventCreateWithFlags(cudaEvent_t*, unsigned), cudaEventDestroy(cudaEvent_t),
    cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t), cudaEventQuery(cudaEvent_t),
    cudaEventRecord(cudaEvent_t, cudaStream_t ORTLINT_OPTIONAL), cudaEventSynchronize(cudaEvent_t),
    cudaLaunchHostFunc(cudaStream_t, void (*)(void*), void*), cudaStreamCreate(cudaStream_t*),
    cudaStreamCreateWithFlags(cudaStream_t*, unsigned), cudaStreamCreateWithPriority(cudaStream_t*, unsigned, int),
    cudaStreamDestroy(cudaStream_t), cudaStreamQuery(cudaStream_t), cudaStreamSynchronize(cudaStream_t),
    cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned ORTLINT_OPTIONAL);

typedef enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
} cudaMemcpyKind;
enum { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostRegisterDefault = 0, cudaMemAttachGlobal };
cudaError_t cudaFree(void*), cudaFreeAsync(void*, cudaStream_t), cudaFreeHost(void*), cudaHostAlloc(void**, size_t, unsigned),
    cudaHostGetDevicePointer(void**, void*, unsigned), cudaHostRegister(void*, size_t, unsigned), cudaHostUnregister(void*),
    cudaMalloc(void**, size_t), cudaMallocAsync(void**, size_t, cudaStream_t), cudaMallocHost(void**, size_t),
    cudaMallocManaged(void**, size_t, unsigned ORTLINT_OPTIONAL), cudaMallocPitch(void**, size_t*, size_t, size_t),
    cudaMemGetInfo(size_t*, size_t*);
cudaError_t cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind),
    cudaMemcpy2D(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind),
    cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t ORTLINT_OPTIONAL),
    cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t ORTLINT_OPTIONAL), cudaMemset(void*, int, size_t),
    cudaMemsetAsync(void*, int, size_t, cudaStream_t ORTLINT_OPTIONAL);

#ifdef __cplusplus
}
#endif
