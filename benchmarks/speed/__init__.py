"""Times ortlint against clang-tidy, cppcheck and another ortlint executable. See docs/performance.md."""
