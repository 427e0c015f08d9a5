// Each inclusion looks at NDEBUG again.
#include <features.h>

__BEGIN_DECLS
__ORTLINT_NORETURN void __assert_fail(const char*, const char*, unsigned, const char*);
__END_DECLS

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail("", "", 0, ""))
#endif
#if !defined(__cplusplus) && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
