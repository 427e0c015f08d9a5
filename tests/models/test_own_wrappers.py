"""A program's own class in `namespace Ort` may have the name of a class in the C++ API."""

import pytest
from projects import write_files

import ortlint

SOURCE = """
#include <onnxruntime_c_api.h>
#include <memory>
extern const OrtApi* api;
namespace Ort {
struct Allocator : OrtAllocator {
  static std::unique_ptr<Allocator> Create(const OrtSession* session, const OrtMemoryInfo* info) {
    OrtAllocator* handle;
    if (api->CreateAllocator(session, info, &handle)) abort();
    return std::unique_ptr<Allocator>{static_cast<Allocator*>(handle)};
  }
  static void operator delete(void* handle) { api->ReleaseAllocator(static_cast<OrtAllocator*>(handle)); }
};
}
struct SessionDeleter { void operator()(OrtSession* session) const { api->ReleaseSession(session); } };
struct Device { MEMBERS };
void open_device(Device& device, OrtEnv* env, const OrtMemoryInfo* info) {
  OrtSession* session;
  if (api->CreateSession(env, "m", nullptr, &session)) abort();
  device.session.reset(session);
  device.allocator = Ort::Allocator::Create(session, info);
}
"""
SESSION = "std::unique_ptr<OrtSession, SessionDeleter> session;"
ALLOCATOR = "std::unique_ptr<Ort::Allocator> allocator;"


@pytest.mark.parametrize(("members", "expected"), [(ALLOCATOR + SESSION, ["member-order"]), (SESSION + ALLOCATOR, [])])
def test_subclass_of_a_handle_does_not_get_the_model_of_the_wrapper(tmp_path, members, expected):
    report = ortlint.check(write_files(tmp_path, {"device.cpp": SOURCE.replace("MEMBERS", members)}), jobs=1)
    assert [finding.rule for finding in report.findings] == expected
