// The pybind11 classes that hold or point to array storage.
#pragma once

namespace pybind11 {
// What these return may keep the object alive.
#define ORTLINT_PYTHON_OBJECT(name)                    \
  ORTLINT_MODELLED_CLASS(name)                         \
  ORTLINT_METHOD(const ::ortlint_unknown::Any& attr)   \
  ORTLINT_METHOD(const ::ortlint_unknown::Any& inc_ref) \
  ORTLINT_METHOD(const ::ortlint_unknown::Any& release)

struct object : ORTLINT_BASE(object) { ORTLINT_PYTHON_OBJECT(object) };
struct none : ORTLINT_BASE(none) { ORTLINT_PYTHON_OBJECT(none) };
struct capsule : ORTLINT_BASE(capsule) { ORTLINT_PYTHON_OBJECT(capsule) };

struct buffer_info : ORTLINT_BASE(buffer_info) {
  ORTLINT_MODELLED_CLASS(buffer_info)
  template <class P, class S, class F, class N>
  buffer_info(P&&, S&&, F&&, N&&, ::ortlint_unknown::List, ::ortlint_unknown::List, bool = false);
  void* ptr;
  long itemsize, ndim, size;
  std::vector<long> shape, strides;
};

struct buffer : ORTLINT_BASE(buffer) {
  ORTLINT_PYTHON_OBJECT(buffer)
  ORTLINT_METHOD(buffer_info request)
};

struct memoryview : ORTLINT_BASE(memoryview) {
  ORTLINT_PYTHON_OBJECT(memoryview)
  ORTLINT_FUNCTION(static memoryview from_buffer)
  ORTLINT_FUNCTION(static memoryview from_memory)
};

#define ORTLINT_ARRAY(name, Element)                 \
  ORTLINT_PYTHON_OBJECT(name)                        \
  ORTLINT_LIST_OVERLOADS(name, )                     \
  enum { c_style = 1, f_style = 2, forcecast = 16 }; \
  ORTLINT_METHOD(const Element* data)                \
  ORTLINT_METHOD(Element* mutable_data)              \
  ORTLINT_METHOD(buffer_info request)                \
  ORTLINT_LIST_METHOD(pybind11::array reshape)       \
  ORTLINT_METHOD(pybind11::array squeeze)            \
  ORTLINT_METHOD(pybind11::array view)               \
  ORTLINT_LIST_METHOD(void resize)                   \
  ORTLINT_FUNCTION(static name ensure)               \
  const long *shape() const, *strides() const;       \
  long itemsize() const, nbytes() const, ndim() const, shape(long) const, size() const, strides(long) const;

struct array : ORTLINT_BASE(array) { ORTLINT_ARRAY(array, void) };

template <class T, int = array::forcecast> struct array_t : array {
  ORTLINT_ARRAY(array_t, T)
  ORTLINT_METHOD(const T& at)
  ORTLINT_METHOD(T& mutable_at)
};

#undef ORTLINT_ARRAY
#undef ORTLINT_PYTHON_OBJECT
}  // namespace pybind11
