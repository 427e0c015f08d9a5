#include "common.h"

struct Model {
  OrtRunOptions* options;
};

void leak_field(const OrtApi* api) {
  auto* model = static_cast<Model*>(malloc(sizeof(Model)));
  Ort::ThrowOnError(api->CreateRunOptions(&model->options));
  free(model);
}
