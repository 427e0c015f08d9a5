// The C++23 class of <functional> that the bundled libc++ lacks.
#pragma once
#include <functional>

#if __cplusplus > 202002L && !defined(__cpp_lib_move_only_function)
#define __cpp_lib_move_only_function 202110L
namespace std {

template <class Signature> class move_only_function;

#define ORTLINT_MOVE_ONLY_FUNCTION(qualifiers)                                                                    \
  template <class Result, class... Parameters, bool NoThrow>                                                      \
  class move_only_function<Result(Parameters...) qualifiers noexcept(NoThrow)> {                                  \
   public:                                                                                                        \
    using result_type = Result;                                                                                   \
    move_only_function() noexcept;                                                                                \
    move_only_function(nullptr_t) noexcept;                                                                       \
    move_only_function(move_only_function&&) noexcept;                                                            \
    template <class Function>                                                                                     \
      requires(!is_same_v<decay_t<Function>, move_only_function> &&                                               \
               is_invocable_r_v<Result, decay_t<Function>&, Parameters...>)                                       \
    move_only_function(Function&&);                                                                               \
    template <class Function, class... Arguments>                                                                 \
    explicit move_only_function(in_place_type_t<Function>, Arguments&&...);                                       \
    ~move_only_function();                                                                                        \
    move_only_function& operator=(move_only_function&&);                                                          \
    move_only_function& operator=(nullptr_t) noexcept;                                                            \
    void swap(move_only_function&) noexcept;                                                                      \
    explicit operator bool() const noexcept;                                                                      \
    Result operator()(Parameters...) qualifiers noexcept(NoThrow);                                                \
  };
ORTLINT_MOVE_ONLY_FUNCTION()
ORTLINT_MOVE_ONLY_FUNCTION(&)
ORTLINT_MOVE_ONLY_FUNCTION(&&)
ORTLINT_MOVE_ONLY_FUNCTION(const)
ORTLINT_MOVE_ONLY_FUNCTION(const&)
ORTLINT_MOVE_ONLY_FUNCTION(const&&)
#undef ORTLINT_MOVE_ONLY_FUNCTION

template <class Signature> bool operator==(const move_only_function<Signature>&, nullptr_t) noexcept;

}  // namespace std
#endif
