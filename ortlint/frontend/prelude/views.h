// The C++23 views of <ranges> that the bundled libc++ lacks.
#pragma once
#include <ranges>
#include <tuple>

#if __cplusplus > 202002L
namespace std::ranges {

template <class Reference, class Value> struct __declared_iterator {
  using difference_type = ptrdiff_t;
  using value_type = Value;
  using iterator_category = random_access_iterator_tag;
  Reference operator*() const;
  Reference operator[](ptrdiff_t) const;
  __declared_iterator &operator++(), &operator--(), &operator+=(ptrdiff_t), &operator-=(ptrdiff_t);
  __declared_iterator operator++(int), operator--(int), operator+(ptrdiff_t) const, operator-(ptrdiff_t) const;
  ptrdiff_t operator-(const __declared_iterator&) const;
  bool operator==(const __declared_iterator&) const;
  strong_ordering operator<=>(const __declared_iterator&) const;
};
template <class Reference, class Value>
__declared_iterator<Reference, Value> operator+(ptrdiff_t, const __declared_iterator<Reference, Value>&);

// The variadic arguments are the type of an element.
#define ORTLINT_VIEW_MEMBERS(...)                                            \
  using __iterator = __declared_iterator<__VA_ARGS__, remove_cvref_t<__VA_ARGS__>>; \
  __iterator begin() const;                                                        \
  __iterator end() const;
#define ORTLINT_VIEW(name, ...)                                  \
  template <class View> struct name : view_interface<name<View>> { \
    template <class... Count> name(View, Count...);              \
    View base() const;                                           \
    ORTLINT_VIEW_MEMBERS(__VA_ARGS__)                      \
  };                                                             \
  template <class Range, class... Count> name(Range&&, Count...) -> name<views::all_t<Range>>;
#define ORTLINT_ADAPTOR(name)                                                        \
  namespace views {                                                                  \
  namespace __##name {                                                               \
    struct __fn : range_adaptor_closure<__fn> {                                      \
      template <viewable_range Range, class... Count>                                \
      name##_view<all_t<Range>> operator()(Range&&, Count...) const;                 \
      __fn operator()(ptrdiff_t count) const;                                        \
    };                                                                               \
  }                                                                                  \
  inline constexpr __##name::__fn name{};                                            \
  }

#ifndef __cpp_lib_ranges_enumerate
ORTLINT_VIEW(enumerate_view, tuple<ptrdiff_t, range_reference_t<View>>)
ORTLINT_ADAPTOR(enumerate)
#endif
#ifndef __cpp_lib_ranges_as_const
ORTLINT_VIEW(as_const_view, common_reference_t<const range_value_t<View>&&, range_reference_t<View>>)
ORTLINT_ADAPTOR(as_const)
#endif
#ifndef __cpp_lib_ranges_stride
ORTLINT_VIEW(stride_view, range_reference_t<View>)
ORTLINT_ADAPTOR(stride)
#endif
#ifndef __cpp_lib_ranges_chunk
ORTLINT_VIEW(chunk_view, subrange<iterator_t<View>>)
ORTLINT_ADAPTOR(chunk)
#endif
#ifndef __cpp_lib_ranges_slide
ORTLINT_VIEW(slide_view, subrange<iterator_t<View>>)
ORTLINT_ADAPTOR(slide)
#endif
#ifndef __cpp_lib_ranges_cartesian_product
template <class... Views> struct cartesian_product_view : view_interface<cartesian_product_view<Views...>> {
  ORTLINT_VIEW_MEMBERS(tuple<range_reference_t<Views>...>)
};
namespace views {
template <viewable_range... Ranges> cartesian_product_view<all_t<Ranges>...> cartesian_product(Ranges&&...);
}
#endif

#undef ORTLINT_VIEW_MEMBERS
#undef ORTLINT_VIEW
#undef ORTLINT_ADAPTOR

}  // namespace std::ranges
#endif
