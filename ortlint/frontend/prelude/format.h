// Checking a format string instantiates a formatter for each argument. That is slow, and fails for a placeholder.
#pragma once
#include <format>

#if __cplusplus >= 202002L
template <class... Arguments> struct std::basic_format_string<char, Arguments...> {
  template <class Text> constexpr basic_format_string(const Text&) {}
  string_view get() const;
};
#endif
