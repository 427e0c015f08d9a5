// Macros for placeholders that have a model. Such a class derives from `Any`, which supplies every other member.
#pragma once

namespace ortlint_unknown {
using List = std::initializer_list<Any>;

// The variadic constructor would be a better match than the copy constructor for a non-const lvalue.
template <class Class, class... A>
using UnlessCopy = std::enable_if_t<!(sizeof...(A) == 1 && (__is_same(Class, __remove_cvref(A)) && ...)), int>;

// A const reference to another placeholder binds to a constructed temporary. Otherwise `push_back` would be ambiguous.
template <class T>
constexpr bool is_constructed = is_unlikely<T> || (__is_const(T) && decltype(is_placeholder<T>(0))::value);
}  // namespace ortlint_unknown

// No template parameter is deduced from a braced list, so its usual positions have overloads.
#define ORTLINT_LIST_OVERLOADS(head, tail)                                                       \
  template <class... A> head(::ortlint_unknown::List, A&&...) tail;                              \
  template <class... A> head(::ortlint_unknown::List, ::ortlint_unknown::List, A&&...) tail;     \
  template <class B, class... A> head(B&&, ::ortlint_unknown::List, A&&...) tail;                \
  template <class B, class... A> head(B&&, ::ortlint_unknown::List, ::ortlint_unknown::List, A&&...) tail;

// `head` is the result type and the name. It may use `R`, an explicit template argument, which defaults to `Default`.
#define ORTLINT_TEMPLATE(Default, head, tail) template <class R = Default, class..., class... A> head(A&&...) tail;
#define ORTLINT_FUNCTION(head) ORTLINT_TEMPLATE(void, head, ) ORTLINT_LIST_OVERLOADS(head, )
#define ORTLINT_METHOD(head) ORTLINT_TEMPLATE(void, head, const)
#define ORTLINT_LIST_METHOD(head) ORTLINT_METHOD(head) ORTLINT_LIST_OVERLOADS(head, const)

// An unknown argument converts to both `const T&` and `T&&`, so it needs an overload of its own.
#define ORTLINT_UNKNOWN_OVERLOAD(head) \
  template <class A, std::enable_if_t<__is_same(A, ::ortlint_unknown::Any), int> = 0> head(const A&);

#define ORTLINT_MODELLED_CLASS(name)                                                          \
  using Placeholder = name;                                                                   \
  name(const name&);                                                                          \
  name(name&&);                                                                               \
  template <class R> explicit(::ortlint_unknown::is_constructed<R>) operator R&() const volatile; \
  ~name();                                                                                    \
  name &operator=(const name&), &operator=(name&&);                                           \
  template <class... A, ::ortlint_unknown::UnlessCopy<name, A...> = 0> name(A&&...);          \
  template <class A, ::ortlint_unknown::UnlessCopy<name, A> = 0> name& operator=(A&&);

// The generated base class of `name`, with the static members that the code asks for.
#define ORTLINT_BASE(name) public ::ortlint_unknown::bases::name##_
