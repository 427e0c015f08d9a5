// CUDA's 16-bit floating-point type.
#pragma once

#ifdef __cplusplus
struct __half {
  __half() = default;
  __half(float);
  operator float() const;
  unsigned short bits;
};
#else
typedef struct { unsigned short bits; } __half;
#endif
typedef __half half;
__half __float2half(float), __float2half_rn(float);
float __half2float(__half);
