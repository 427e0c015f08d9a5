#include "../third_party/helpers.h"

#define RELEASE(value) Ort::GetApi().ReleaseValue(value)
#define DECLARE_BUFFER std::vector<float> buffer(4)

void release_first_twice(OrtValue* value) {
  RELEASE(value);
  RELEASE(value);  // finding: double-release
}

void release_second_twice(OrtValue* value) {
  RELEASE(value);
  RELEASE(value);  // finding: double-release
}

Ort::Value create_first() {
  DECLARE_BUFFER;
  return create_tensor(buffer.data());  // finding: dangling-buffer
}

Ort::Value create_second() {
  DECLARE_BUFFER;
  return create_tensor(buffer.data());  // finding: dangling-buffer
}
