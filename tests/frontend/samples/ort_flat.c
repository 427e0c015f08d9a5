// The plain functions before 1.0, beside a program's own wrappers of the same names.
#include <onnxruntime_c_api.h>

static const OrtApi* api;
void OrtReleaseEnv(OrtEnv* env) { api->ReleaseEnv(env); }
int OrtInitialize(void) { return (api = OrtGetApiBase()->GetApi(ORT_API_VERSION)) != NULL; }

void run(OrtEnv* env, float* data, const size_t* shape) {
  OrtSessionOptions *returned = OrtCreateSessionOptions(), *filled;
  OrtReleaseStatus(OrtCreateSessionOptions(&filled));
  OrtSession* session;
  OrtCreateSession(env, L"model.onnx", returned, &session);
  OrtAllocatorInfo* info;
  OrtCreateCpuAllocatorInfo(OrtArenaAllocator, OrtMemTypeDefault, &info);
  OrtValue* value;
  OrtCreateTensorWithDataAsOrtValue(info, data, 4, shape, 1, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &value);
  OrtReleaseValue(value);
  if (OrtInitialize()) OrtReleaseEnv(env);
}
