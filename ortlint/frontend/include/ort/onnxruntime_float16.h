// What ONNX Runtime's two 16-bit floating-point types have in common.
#pragma once
#include <stdint.h>

#include <cmath>
#include <cstring>
#include <limits>

namespace onnxruntime_float16 {
template <class Number> struct Float16Impl {
  union { uint16_t val, value; };  // `value` until 1.15
  Number Abs() const noexcept, Negate() const noexcept;
  bool IsFinite() const noexcept, IsInfinity() const noexcept, IsNaN() const noexcept, IsNaNOrZero() const noexcept,
      IsNegative() const noexcept, IsNegativeInfinity() const noexcept, IsNormal() const noexcept,
      IsPositiveInfinity() const noexcept, IsSubnormal() const noexcept;
  static bool AreZero(const Float16Impl&, const Float16Impl&) noexcept;
};
template <class Number> struct BFloat16Impl : Float16Impl<Number> {};
}  // namespace onnxruntime_float16
