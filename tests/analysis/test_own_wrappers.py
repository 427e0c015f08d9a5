"""A program's own class may have the name of one of ORT's wrappers."""

import ortlint

SOURCE = """\
#include <onnxruntime_c_api.h>
namespace Ort {
extern const OrtApi* api;
struct Allocator : OrtAllocator {
  void release(void* block) { api->ReleaseStatus(api->AllocatorFree(this, block)); }
};
}
"""


def test_subclass_of_handle_struct_is_no_pointer_depth_mismatch(tmp_path):
    (tmp_path / "main.cpp").write_text(SOURCE)
    report = ortlint.check(tmp_path)
    assert [scope.name for scope in report.scopes if scope.kind == "function"] == ["Ort::Allocator::release"]
    assert report.findings == ()
