// What nvcc gives every .cu file. With these, host and device code alike parse as C++.
#pragma once

#define __CUDACC__ 1
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)

#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#endif
