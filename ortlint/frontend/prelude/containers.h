// Clang instantiates the body of every constexpr function that is used, which triples the time that C++20 takes to
// parse. Lifetimes do not need those bodies, so the containers are declared as in C++17.
#pragma once

// Thousands of declarations have these attributes, which affect only code generation.
#include <__config>
#undef _LIBCPP_HIDE_FROM_ABI
#undef _LIBCPP_NODEBUG
#define _LIBCPP_HIDE_FROM_ABI
#define _LIBCPP_NODEBUG

// The body of a constexpr function is never skipped, so these instantiate a generic lambda that they are given.
#pragma push_macro("_LIBCPP_CONSTEXPR_SINCE_CXX20")
#define _LIBCPP_CONSTEXPR_SINCE_CXX20 constexpr
#include <__algorithm/for_each.h>
#include <__algorithm/transform.h>
#pragma pop_macro("_LIBCPP_CONSTEXPR_SINCE_CXX20")

// These are common in constant expressions.
#include <algorithm>
#include <array>
#include <iterator>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#pragma push_macro("_LIBCPP_CONSTEXPR_SINCE_CXX20")
#pragma push_macro("_LIBCPP_CONSTEXPR_SINCE_CXX23")
#pragma push_macro("_LIBCPP_CONSTEXPR_SINCE_CXX26")
#define _LIBCPP_CONSTEXPR_SINCE_CXX20
#define _LIBCPP_CONSTEXPR_SINCE_CXX23
#define _LIBCPP_CONSTEXPR_SINCE_CXX26
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>
#pragma pop_macro("_LIBCPP_CONSTEXPR_SINCE_CXX20")
#pragma pop_macro("_LIBCPP_CONSTEXPR_SINCE_CXX23")
#pragma pop_macro("_LIBCPP_CONSTEXPR_SINCE_CXX26")
