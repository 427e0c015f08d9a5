// The Abseil classes that hold or point to a program's data.
#pragma once

namespace absl {
struct Status : ORTLINT_BASE(Status) { ORTLINT_MODELLED_CLASS(Status) };

template <class T> struct StatusOr : ORTLINT_BASE(StatusOr) {
  ORTLINT_MODELLED_CLASS(StatusOr)
  bool ok() const;
  const Status& status() const;
  T &value() &, &operator*() &, *operator->();
  T &&value() &&, &&operator*() &&;
  const T &value() const&, &operator*() const&, *operator->() const;
  template <class... A> T& emplace(A&&...);
};

#define ORTLINT_ELEMENTS(Element, tail)                                        \
  Element *begin() tail, *data() tail, *end() tail, &back() tail, &front() tail; \
  Element &at(std::size_t) tail;                                               \
  template <class I> Element& operator[](I&&) tail;

template <class T> struct Span : ORTLINT_BASE(Span) {
  ORTLINT_MODELLED_CLASS(Span)
  ORTLINT_ELEMENTS(T, const)
  ORTLINT_METHOD(Span first) ORTLINT_METHOD(Span last) ORTLINT_METHOD(Span subspan)
  std::size_t size() const;
  bool empty() const;
};

template <class C> auto MakeSpan(C& items) -> Span<std::remove_reference_t<decltype(*std::data(items))>>;
template <class C> auto MakeConstSpan(const C& items) -> Span<std::remove_reference_t<decltype(*std::data(items))>>;
template <class T, class N> Span<T> MakeSpan(T*, N);
template <class T, class N> Span<const T> MakeConstSpan(T*, N);
template <class..., class... A> const ::ortlint_unknown::Any& MakeSpan(const volatile A&...);
template <class..., class... A> const ::ortlint_unknown::Any& MakeConstSpan(const volatile A&...);

#define ORTLINT_ARRAY(name)          \
  ORTLINT_MODELLED_CLASS(name)       \
  name();                            \
  name(std::initializer_list<T>);    \
  ORTLINT_ELEMENTS(T, )              \
  ORTLINT_ELEMENTS(const T, const)   \
  std::size_t size() const;          \
  bool empty() const;

template <class T, std::size_t N = 0, class = void> struct FixedArray : ORTLINT_BASE(FixedArray) { ORTLINT_ARRAY(FixedArray) };

template <class T, std::size_t N, class = void> struct InlinedVector : ORTLINT_BASE(InlinedVector) {
  ORTLINT_ARRAY(InlinedVector)
  void clear(), pop_back(), push_back(const T&), push_back(T&&), shrink_to_fit(), swap(InlinedVector&);
  ORTLINT_UNKNOWN_OVERLOAD(void push_back)
  template <class... A> T& emplace_back(A&&...);
  ORTLINT_FUNCTION(void assign) ORTLINT_FUNCTION(T* erase) ORTLINT_FUNCTION(T* insert)
  ORTLINT_TEMPLATE(void, void reserve, ) ORTLINT_TEMPLATE(void, void resize, )
};

#undef ORTLINT_ARRAY
#undef ORTLINT_ELEMENTS
}  // namespace absl
