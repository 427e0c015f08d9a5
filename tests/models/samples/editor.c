#include <onnxruntime_c_api.h>

extern const OrtApi* api;
extern const OrtEpApi* ep_api;
extern const OrtModelEditorApi* editor;

OrtStatus* add_initializer(OrtGraph* graph, OrtAllocator* allocator, const int64_t* shape) {
  OrtValue* value = NULL;
  OrtStatus* status = api->CreateTensorAsOrtValue(allocator, shape, 1, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &value);
  if (status) return status;
  status = editor->AddInitializerToGraph(graph, "w", value, false);
  if (status) api->ReleaseValue(value);
  return status;
}

OrtStatus* build_graph(const OrtTypeInfo* type) {
  OrtGraph* graph = NULL;
  OrtValueInfo* input = NULL;
  OrtNode* node = NULL;
  OrtStatus* status = editor->CreateGraph(&graph);
  if (status) return status;
  if ((status = editor->CreateValueInfo("x", type, &input))) goto cleanup;
  if ((status = editor->SetGraphInputs(graph, &input, 1))) goto cleanup;
  if ((status = editor->CreateNode("Relu", "", "relu", NULL, 0, NULL, 0, NULL, 0, &node))) goto cleanup;
  if ((status = editor->AddNodeToGraph(graph, node))) goto cleanup;
  node = NULL;
cleanup:
  api->ReleaseNode(node);
  api->ReleaseValueInfo(input);
  api->ReleaseGraph(graph);
  return status;
}

OrtStatus* release_graph_of_model(OrtModel* model) {
  OrtGraph* graph = NULL;
  OrtStatus* status = editor->CreateGraph(&graph);
  if (status) return status;
  if ((status = editor->AddGraphToModel(model, graph))) abort();
  api->ReleaseGraph(graph);  // expect: double-release
  api->ReleaseModel(model);
  return NULL;
}

OrtStatus* build_kernel_definition(OrtKernelDef** definition) {
  OrtKernelDefBuilder* builder = NULL;
  OrtStatus* status = ep_api->CreateKernelDefBuilder(&builder);  // expect: handle-leak
  if (status) return status;
  return ep_api->KernelDefBuilder_Build(builder, definition);
}

OrtStatus* use_scratch_buffer(OrtKernelContext* context, const OrtMemoryInfo* info) {
  void* scratch = NULL;
  return api->KernelContext_GetScratchBuffer(context, info, 64, &scratch);  // expect: handle-leak
}

OrtStatus* free_scratch_buffer(OrtKernelContext* context, const OrtMemoryInfo* info, OrtAllocator* allocator) {
  void* scratch = NULL;
  OrtStatus* status = api->KernelContext_GetScratchBuffer(context, info, 64, &scratch);
  if (!status) allocator->Free(allocator, scratch);
  return status;
}
