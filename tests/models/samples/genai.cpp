#include <ort_genai.h>

#include <cstdio>
#include <string>

void generate_text(const char* path, const char* prompt) {
  auto model = OgaModel::Create(path);
  auto tokenizer = OgaTokenizer::Create(*model);
  auto stream = OgaTokenizerStream::Create(*tokenizer);
  auto sequences = OgaSequences::Create();
  tokenizer->Encode(prompt, *sequences);
  auto generator = OgaGenerator::Create(*model, *OgaGeneratorParams::Create(*model));
  model.reset();
  generator->AppendTokenSequences(*sequences);
  while (!generator->IsDone()) {
    generator->GenerateNextToken();
    std::puts(stream->Decode(generator->GetSequenceData(0)[generator->GetSequenceCount(0) - 1]));
  }
  auto text = tokenizer->Decode(generator->GetSequenceData(0), 1);
  std::puts(text);
  std::string copy(tokenizer->Decode(sequences->SequenceData(0), 1));
  delete sequences.release();
  OgaDestroyGenerator(generator.release());
}

void generate_from_freed_input(OgaGenerator& generator, const int64_t* shape) {
  {
    std::vector<float> features(4);
    auto tensor = OgaTensor::Create(features.data(), shape, 1, OgaElementType_float32);  // expect: dangling-buffer
    generator.SetModelInput("features", *tensor);
  }
  generator.GenerateNextToken();
}

void generate_from_allocated_input(OgaGenerator& generator, const int64_t* shape) {
  {
    auto tensor = OgaTensor::Create(nullptr, shape, 1, OgaElementType_float32);
    static_cast<float*>(tensor->Data())[0] = 1;
    generator.SetModelInput("features", *tensor);
  }
  generator.GenerateNextToken();
}

void print_temporary_string(OgaTokenizer& tokenizer, const int32_t* tokens) {
  const char* text = tokenizer.Decode(tokens, 1);  // expect: dangling-view
  std::puts(text);
}

void print_earlier_chunk(OgaTokenizerStream& stream) {
  const char* first = stream.Decode(1);  // expect: dangling-view
  stream.Decode(2);
  std::puts(first);
}

const int32_t* encode_to_local_sequences(OgaTokenizer& tokenizer) {
  auto sequences = OgaSequences::Create();
  tokenizer.Encode("text", *sequences);
  return sequences->SequenceData(0);  // expect: dangling-view
}

float read_temporary_logits(OgaGenerator& generator) {
  auto* logits = static_cast<float*>(generator.GetLogits()->Data());  // expect: dangling-view
  return logits[0];
}

std::unique_ptr<OgaModel> load_from_freed_bytes(OgaConfig& config) {
  {
    std::vector<std::byte> bytes(64);
    config.AddModelData("model.onnx", bytes);  // expect: dangling-buffer
  }
  return OgaModel::Create(config);
}

void load_adapter_of_destroyed_model() {
  auto adapters = OgaAdapters::Create(*OgaModel::Create("model"));  // expect: dangling-dependency
  adapters->LoadAdapter("adapter", "name");
}

void leak_decoded_string(OgaTokenizer* tokenizer, const int32_t* tokens) {
  const char* text;
  OgaCheckResult(OgaTokenizerDecode(tokenizer, tokens, 1, &text));  // expect: handle-leak
  std::puts(text);
}

int count_tokens(OgaTokenizer* tokenizer) {
  OgaSequences* sequences;
  if (OgaResult* result = OgaCreateSequences(&sequences)) {
    std::puts(OgaResultGetError(result));
    OgaDestroyResult(result);
    return -1;
  }
  OgaCheckResult(OgaTokenizerEncode(tokenizer, "text", sequences));
  int count = OgaSequencesGetSequenceCount(sequences, 0);
  OgaDestroySequences(sequences);
  return count;
}

void use_model_that_parameters_share(const char* path) {
  OgaModel* model;
  OgaGeneratorParams* parameters;
  OgaGenerator* generator;
  OgaTokenizer* tokenizer;
  OgaCheckResult(OgaCreateModel(path, &model));
  OgaCheckResult(OgaCreateGeneratorParams(model, &parameters));
  OgaDestroyModel(model);
  OgaCheckResult(OgaCreateGenerator(model, parameters, &generator));
  OgaDestroyGeneratorParams(parameters);
  OgaCheckResult(OgaCreateTokenizer(model, &tokenizer));
  OgaDestroyTokenizer(tokenizer);
  OgaDestroyGenerator(generator);
}

void use_model_after_its_last_share(const char* path) {
  auto owner = OgaModel::Create(path);
  OgaModel* model = owner.get();
  auto parameters = OgaGeneratorParams::Create(*model);
  owner.reset();
  OgaTokenizer::Create(*model);
  parameters.reset();
  OgaTokenizer::Create(*model);  // expect: dangling-view
}

void destroy_shared_model_twice(OgaModel* model) {
  auto parameters = OgaGeneratorParams::Create(*model);
  OgaDestroyModel(model);
  OgaDestroyModel(model);  // expect: double-release
}

void write_tensor_that_generator_shares(OgaGenerator* generator, const int64_t* shape) {
  OgaTensor* tensor;
  void* data;
  OgaCheckResult(OgaCreateTensorFromBuffer(nullptr, shape, 1, OgaElementType_float32, &tensor));
  OgaCheckResult(OgaGenerator_SetModelInput(generator, "features", tensor));
  OgaDestroyTensor(tensor);
  OgaCheckResult(OgaTensorGetData(tensor, &data));
  *static_cast<float*>(data) = 1;
}
