// What placeholders are made of. Nothing here has a body or a model, so every use is a call to unknown code.
// The includer defines ORTLINT_UNKNOWN_MEMBERS and ORTLINT_INHERITED_MEMBERS as the members that the code asks for.
#pragma once

namespace ortlint_unknown {

struct Any;
struct Opaque {};

// Making these conversions explicit settles the choice of a constructor: an unknown argument is not null, and what an
// Ort::Session is opened from is a path and not an Ort::Model. One operator tries hundreds of conversions, and clang
// evaluates `explicit` once for each type, but a SFINAE condition each time.
template <class T> auto is_model(int) -> decltype(&T::AddGraph, std::true_type());
template <class T> std::false_type is_model(...);
template <class T>
constexpr bool is_unlikely = __is_same(__remove_cv(T), decltype(nullptr)) || decltype(is_model<T>(0))::value;

// A placeholder is built by its own constructor, with which a conversion would compete.
template <class T> std::is_same<const typename T::Placeholder, const T> is_placeholder(int);
template <class T> std::false_type is_placeholder(...);

#define ORTLINT_ACCEPTS_ANYTHING(name) \
  using Placeholder = name;            \
  template <class... A> name(A&&...);  \
  template <class T = std::initializer_list<::ortlint_unknown::Any>> name& operator=(T&&);

struct Any : Opaque {
  ORTLINT_ACCEPTS_ANYTHING(Any)
  template <class T = std::initializer_list<Any>> const Any& operator=(T&&) const;
  template <class... A> const Any& operator()(A&&...) const;
  template <class T> const Any& operator[](T&&) const;
  template <class T> const Any& operator,(T&&) const;
  const Any& operator<<(std::ostream& (*)(std::ostream&)) const volatile;
  const Any& operator*() const;
  const Any* operator->() const;

  // A conversion refers to an external object. The rules would report a temporary or a copy.
  // `volatile` ranks the second below the first wherever both apply.
  template <class T> explicit(is_unlikely<T> || decltype(is_placeholder<T>(0))::value) operator T&&() const;
  template <class T> explicit(is_unlikely<T>) operator T&() const volatile;
  operator long() const;
  explicit operator bool() const;

  ORTLINT_UNKNOWN_MEMBERS
};

// An unknown template that is dereferenced is a smart pointer to its first argument.
template <class T, bool = __is_class(T)> struct Pointer : Any {};
template <class T> struct Pointer<T, true> : Any {
  T& operator*() const;
  T* operator->() const;
};

// It has no conversions and few members: they would change the meaning of code in the derived class.
struct Base {
  ORTLINT_INHERITED_MEMBERS
};

template <class L, class R = L>
using Result = std::enable_if_t<
    __is_base_of(Opaque, __remove_cvref(L)) || __is_base_of(Opaque, __remove_cvref(R)), const Any&>;

#define ORTLINT_BINARY(op) template <class L, class R> Result<L, R> operator op(L&&, R&&);
ORTLINT_BINARY(+) ORTLINT_BINARY(-) ORTLINT_BINARY(*) ORTLINT_BINARY(/) ORTLINT_BINARY(%)
ORTLINT_BINARY(+=) ORTLINT_BINARY(-=) ORTLINT_BINARY(*=) ORTLINT_BINARY(/=) ORTLINT_BINARY(%=)
ORTLINT_BINARY(&) ORTLINT_BINARY(|) ORTLINT_BINARY(^) ORTLINT_BINARY(<<) ORTLINT_BINARY(>>)
ORTLINT_BINARY(&=) ORTLINT_BINARY(|=) ORTLINT_BINARY(^=) ORTLINT_BINARY(<<=) ORTLINT_BINARY(>>=)
ORTLINT_BINARY(==) ORTLINT_BINARY(!=) ORTLINT_BINARY(<) ORTLINT_BINARY(>) ORTLINT_BINARY(<=) ORTLINT_BINARY(>=)
#undef ORTLINT_BINARY

// Concatenation with a string gives a string.
template <std::size_t N> const std::string& operator+(const char (&)[N], const Any&);
const std::string& operator+(const std::string&, const Any&);
const std::string& operator+(std::string&, const Any&);
const std::string& operator+(std::string&&, const Any&);

template <class T> Result<T> operator-(T&&);
template <class T> Result<T> operator~(T&&);
template <class T> Result<T> operator++(T&&);
template <class T> Result<T> operator--(T&&);
template <class T> Result<T> operator++(T&&, int);
template <class T> Result<T> operator--(T&&, int);

template <class... A> const Any& call(A&&...);

}  // namespace ortlint_unknown

// This selects the templates for string views, which match exactly. The other overloads of std::string are ambiguous.
template <>
inline const bool std::__can_be_converted_to_string_view_v<char, std::char_traits<char>, ortlint_unknown::Any> = true;
