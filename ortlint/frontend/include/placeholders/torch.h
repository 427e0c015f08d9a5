// LibTorch's tensor, its views and its factory functions.
#pragma once

namespace c10 {
struct TensorOptions : ORTLINT_BASE(TensorOptions) { ORTLINT_MODELLED_CLASS(TensorOptions) };
}  // namespace c10

namespace at {
using c10::TensorOptions;

struct Tensor : ORTLINT_BASE(Tensor) {
  ORTLINT_MODELLED_CLASS(Tensor)
  ORTLINT_METHOD(R* data_ptr) ORTLINT_METHOD(R* mutable_data_ptr) ORTLINT_METHOD(const R* const_data_ptr)
  template <class T> T* data() const;
  Tensor data() const;
  template <class I> Tensor operator[](I&&) const;
  int64_t dim() const, numel() const;
  ORTLINT_METHOD(int64_t size)
  ORTLINT_METHOD(Tensor alias) ORTLINT_LIST_METHOD(Tensor as_strided) ORTLINT_METHOD(Tensor clone)
  ORTLINT_METHOD(Tensor contiguous) ORTLINT_METHOD(Tensor cpu) ORTLINT_METHOD(Tensor cuda)
  ORTLINT_METHOD(Tensor detach) ORTLINT_METHOD(Tensor diagonal) ORTLINT_LIST_METHOD(Tensor expand)
  ORTLINT_METHOD(Tensor expand_as) ORTLINT_METHOD(Tensor flatten) ORTLINT_METHOD(Tensor narrow)
  ORTLINT_LIST_METHOD(Tensor permute) ORTLINT_LIST_METHOD(Tensor reshape) ORTLINT_METHOD(Tensor reshape_as)
  ORTLINT_METHOD(Tensor select) ORTLINT_METHOD(Tensor slice) ORTLINT_METHOD(Tensor squeeze) ORTLINT_METHOD(Tensor t)
  ORTLINT_METHOD(Tensor to) ORTLINT_METHOD(Tensor toType) ORTLINT_METHOD(Tensor transpose)
  ORTLINT_METHOD(Tensor type_as) ORTLINT_METHOD(Tensor unsqueeze) ORTLINT_LIST_METHOD(Tensor view)
  ORTLINT_METHOD(Tensor view_as)
};

ORTLINT_FUNCTION(Tensor arange) ORTLINT_FUNCTION(Tensor cat) ORTLINT_FUNCTION(Tensor empty)
ORTLINT_FUNCTION(Tensor empty_like) ORTLINT_FUNCTION(Tensor from_blob) ORTLINT_FUNCTION(Tensor full)
ORTLINT_FUNCTION(Tensor ones) ORTLINT_FUNCTION(Tensor ones_like) ORTLINT_FUNCTION(Tensor rand)
ORTLINT_FUNCTION(Tensor randn) ORTLINT_FUNCTION(Tensor stack) ORTLINT_FUNCTION(Tensor zeros)
ORTLINT_FUNCTION(Tensor zeros_like)
}  // namespace at

namespace torch {
using at::Tensor, at::TensorOptions;
using at::arange, at::cat, at::empty, at::empty_like, at::from_blob, at::full, at::ones, at::ones_like, at::rand,
    at::randn, at::stack, at::zeros, at::zeros_like;
}  // namespace torch
