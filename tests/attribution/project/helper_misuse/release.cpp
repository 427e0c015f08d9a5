#include "../third_party/helpers.h"

void release_twice() {
  OrtSessionOptions* options = create_options();
  release_options(options);
  release_options(options);  // finding: double-release
}

void release_directly_and_through_helper() {
  OrtSessionOptions* options = create_options();
  Ort::GetApi().ReleaseSessionOptions(options);
  release_options(options);  // finding: double-release
}

void release_guarded() {
  OptionsGuard guard{create_options()};
  release_options(guard.options);  // finding: double-release
}

void adopt_twice() {
  OrtSessionOptions* options = create_options();
  Ort::SessionOptions first = adopt_options(options);
  Ort::SessionOptions second = adopt_options(options);  // finding: double-release
}

void free_local(OrtAllocator* allocator) {
  char name[8];
  free_with_allocator(allocator, name);  // finding: bad-free
}
