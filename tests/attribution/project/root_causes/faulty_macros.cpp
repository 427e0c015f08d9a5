#include "../third_party/helpers.h"

#include <cstdio>

#define PRINT_ERROR(call)                                          \
  do {                                                             \
    if (OrtStatus* status = (call)) {                              \
      const char* message = Ort::GetApi().GetErrorMessage(status); \
      Ort::GetApi().ReleaseStatus(status);                         \
      puts(message);                                               \
    }                                                              \
  } while (0)
#define APPEND_ZEROS(inputs)             \
  {                                      \
    std::vector<float> zeros(4);         \
    append_tensor(inputs, zeros.data()); \
  }
#define RELEASE_TWICE(options) (release_options(options), release_options(options))
#define MOVE_AND_TEST(tensors, tensor) (tensors.push_back(std::move(tensor)), tensor.IsTensor())
#define GET_NAME(session, allocator) session.GetInputNameAllocated(0, allocator).get()

void expand_first(OrtSessionOptions* options, std::vector<Ort::Value>& inputs, Ort::Value tensor) {
  PRINT_ERROR(Ort::GetApi().AddSessionConfigEntry(options, "a", "0"));  // finding: dangling-view
  PRINT_ERROR(Ort::GetApi().AddSessionConfigEntry(options, "b", "0"));  // note
  APPEND_ZEROS(inputs);           // finding: dangling-buffer
  RELEASE_TWICE(options);         // finding: double-release
  MOVE_AND_TEST(inputs, tensor);  // finding: use-after-move
}

void expand_second(OrtSessionOptions* options, std::vector<Ort::Value>& inputs, Ort::Value tensor) {
  PRINT_ERROR(Ort::GetApi().AddSessionConfigEntry(options, "c", "0"));  // note
  APPEND_ZEROS(inputs);           // note
  RELEASE_TWICE(options);         // note
  MOVE_AND_TEST(inputs, tensor);  // note
}

void print_names(Ort::Session& encoder, Ort::Session& decoder, OrtAllocator* allocator) {
  const char* encoder_name = GET_NAME(encoder, allocator);
  const char* decoder_name = GET_NAME(decoder, allocator);
  puts(encoder_name);  // finding: dangling-name
  puts(decoder_name);  // note
}
