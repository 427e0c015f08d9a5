#include "../third_party/helpers.h"

void get_scores(const float*& scores, OrtAllocator* allocator, const int64_t* shape) {
  Ort::Value output = Ort::Value::CreateTensor<float>(allocator, shape, 1);
  scores = get_data(output);  // finding: dangling-view
}
