#include "common.h"

struct FreeDeleter {
  void operator()(float* pointer) const { free(pointer); }
};

struct Image {
  std::unique_ptr<float, FreeDeleter> pixels;
  void allocate(size_t count) { pixels.reset(static_cast<float*>(malloc(count * sizeof(float)))); }
  void reshape(size_t width, size_t height) { allocate(width * height); }
};

float read_after_reshape(const Ort::MemoryInfo& cpu) {
  Image image;
  image.reshape(2, 2);
  auto input = Ort::Value::CreateTensor<float>(cpu, image.pixels.get(), 4, shape, 1);
  image.reshape(4, 4);
  return *input.GetTensorData<float>();
}
