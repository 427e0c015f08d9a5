// GoogleTest's assertions that test a pointer or an exception. Recovery supplies every other name.
#pragma once
#include <ostream>

namespace ortlint_test {
bool get_unknown_flag();
void expect_exception();

struct Message {
  template <class T> const Message& operator<<(const T&) const;
  template <class S = std::ostream> const Message& operator<<(S& (*)(S&)) const;
};

// A failed assertion ends the path, as `assert` does: only a test that passes has to release its handles.
[[noreturn]] void operator&(int, const Message&);
// The test continues after a failed expectation. The model of this operator only stops the reports of its leaks.
void operator|(int, const Message&);
}  // namespace ortlint_test

#define ORTLINT_TEST_ASSERT(...) if (__VA_ARGS__) {} else 0 & ::ortlint_test::Message()
#define ORTLINT_TEST_EXPECT(...) if (__VA_ARGS__) {} else 0 | ::ortlint_test::Message()
#define ASSERT_TRUE(...) ORTLINT_TEST_ASSERT((__VA_ARGS__))
#define ASSERT_FALSE(...) ORTLINT_TEST_ASSERT(!(__VA_ARGS__))
#define ASSERT_EQ(left, ...) ORTLINT_TEST_ASSERT((left) == (__VA_ARGS__))
#define ASSERT_NE(left, ...) ORTLINT_TEST_ASSERT((left) != (__VA_ARGS__))
#define ASSERT_NO_THROW(...) if (true) { __VA_ARGS__; } else ::ortlint_test::Message()
// One path skips the statement, since the analysis may not know that it can throw.
// No path completes it: the effects of the call that is expected to throw must not apply.
#define ASSERT_ANY_THROW(...)               \
  if (::ortlint_test::get_unknown_flag()) { \
    try {                                   \
      ::ortlint_test::expect_exception();   \
      __VA_ARGS__;                          \
      0 & ::ortlint_test::Message();        \
    } catch (...) {}                        \
  } else ::ortlint_test::Message()
#define ASSERT_THROW(statement, ...) ASSERT_ANY_THROW(statement)
#define EXPECT_NO_THROW ASSERT_NO_THROW
#define EXPECT_ANY_THROW ASSERT_ANY_THROW
#define EXPECT_THROW ASSERT_THROW
#define EXPECT_TRUE(...) ORTLINT_TEST_EXPECT((__VA_ARGS__))
#define EXPECT_FALSE(...) ORTLINT_TEST_EXPECT(!(__VA_ARGS__))
#define EXPECT_EQ(left, ...) ORTLINT_TEST_EXPECT((left) == (__VA_ARGS__))
#define EXPECT_NE(left, ...) ORTLINT_TEST_EXPECT((left) != (__VA_ARGS__))
