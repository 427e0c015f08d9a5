// The C API of onnxruntime-genai, grouped by subject.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OGA_API_CALL
#define OGA_EXPORT
#ifdef __cplusplus
extern "C" {
#endif

#define ORTLINT_OGA_HANDLE(kind) typedef struct Oga##kind Oga##kind; void OgaDestroy##kind(Oga##kind*);
ORTLINT_OGA_HANDLE(Adapters) ORTLINT_OGA_HANDLE(Audios) ORTLINT_OGA_HANDLE(Config) ORTLINT_OGA_HANDLE(Engine)
ORTLINT_OGA_HANDLE(Generator) ORTLINT_OGA_HANDLE(GeneratorParams) ORTLINT_OGA_HANDLE(Images) ORTLINT_OGA_HANDLE(Model)
ORTLINT_OGA_HANDLE(MtpGenerator) ORTLINT_OGA_HANDLE(MultiModalProcessor) ORTLINT_OGA_HANDLE(NamedTensors)
ORTLINT_OGA_HANDLE(Request) ORTLINT_OGA_HANDLE(Result) ORTLINT_OGA_HANDLE(RuntimeSettings) ORTLINT_OGA_HANDLE(Sequences)
ORTLINT_OGA_HANDLE(SpeculativeStats) ORTLINT_OGA_HANDLE(StreamingProcessor) ORTLINT_OGA_HANDLE(StringArray)
ORTLINT_OGA_HANDLE(Tensor) ORTLINT_OGA_HANDLE(Tokenizer) ORTLINT_OGA_HANDLE(TokenizerStream)

typedef enum OgaElementType {
  OgaElementType_undefined, OgaElementType_float32, OgaElementType_uint8, OgaElementType_int8, OgaElementType_uint16,
  OgaElementType_int16, OgaElementType_int32, OgaElementType_int64, OgaElementType_string, OgaElementType_bool,
  OgaElementType_float16, OgaElementType_float64, OgaElementType_uint32, OgaElementType_uint64, OgaElementType_complex64,
  OgaElementType_complex128, OgaElementType_bfloat16
} OgaElementType;
typedef OgaResult* OrtlintOgaStatus;

// The process
void OgaDestroyString(const char*), OgaRegisterExecutionProviderLibrary(const char*, const char*), OgaSetTelemetryEnabled(bool),
    OgaShutdown(void), OgaUnregisterExecutionProviderLibrary(const char*);
const char* OgaResultGetError(const OgaResult*);
OrtlintOgaStatus OgaGetCurrentGpuDeviceId(int*), OgaSetCurrentGpuDeviceId(int), OgaSetLogBool(const char*, bool),
    OgaSetLogCallback(void (*)(const char*, size_t)), OgaSetLogString(const char*, const char*);

// Configurations, models and adapters
OrtlintOgaStatus OgaCreateConfig(const char*, OgaConfig**), OgaCreateConfigFromPackageEp(const char*, const char*, OgaConfig**),
    OgaConfigAddModelData(OgaConfig*, const char*, const void*, size_t), OgaConfigAppendProvider(OgaConfig*, const char*),
    OgaConfigClearDecoderProviderOptionsHardwareDeviceId(OgaConfig*, const char*),
    OgaConfigClearDecoderProviderOptionsHardwareDeviceType(OgaConfig*, const char*),
    OgaConfigClearDecoderProviderOptionsHardwareVendorId(OgaConfig*, const char*), OgaConfigClearProviders(OgaConfig*),
    OgaConfigOverlay(OgaConfig*, const char*), OgaConfigRemoveModelData(OgaConfig*, const char*),
    OgaConfigSetDecoderProviderOptionsHardwareDeviceId(OgaConfig*, const char*, uint32_t),
    OgaConfigSetDecoderProviderOptionsHardwareDeviceType(OgaConfig*, const char*, const char*),
    OgaConfigSetDecoderProviderOptionsHardwareVendorId(OgaConfig*, const char*, uint32_t),
    OgaConfigSetProviderOption(OgaConfig*, const char*, const char*, const char*), OgaCreateRuntimeSettings(OgaRuntimeSettings**),
    OgaRuntimeSettingsSetHandle(OgaRuntimeSettings*, const char*, void*), OgaCreateModel(const char*, OgaModel**),
    OgaCreateModelFromConfig(const OgaConfig*, OgaModel**),
    OgaCreateModelWithRuntimeSettings(const char*, const OgaRuntimeSettings*, OgaModel**),
    OgaModelGetDeviceType(const OgaModel*, const char**), OgaModelGetType(const OgaModel*, const char**),
    OgaCreateAdapters(const OgaModel*, OgaAdapters**), OgaLoadAdapter(OgaAdapters*, const char*, const char*),
    OgaSetActiveAdapter(OgaGenerator*, OgaAdapters*, const char*), OgaUnloadAdapter(OgaAdapters*, const char*);

// Tensors, sequences and strings
OrtlintOgaStatus OgaCreateTensorFromBuffer(void*, const int64_t*, size_t, OgaElementType, OgaTensor**),
    OgaTensorGetData(OgaTensor*, void**), OgaTensorGetShape(OgaTensor*, int64_t*, size_t), OgaTensorGetShapeRank(OgaTensor*, size_t*),
    OgaTensorGetType(OgaTensor*, OgaElementType*), OgaCreateNamedTensors(OgaNamedTensors**),
    OgaNamedTensorsCount(const OgaNamedTensors*, size_t*), OgaNamedTensorsDelete(OgaNamedTensors*, const char*),
    OgaNamedTensorsGet(OgaNamedTensors*, const char*, OgaTensor**), OgaNamedTensorsGetNames(const OgaNamedTensors*, OgaStringArray**),
    OgaNamedTensorsSet(OgaNamedTensors*, const char*, OgaTensor*), OgaCreateSequences(OgaSequences**),
    OgaAppendTokenSequence(const int32_t*, size_t, OgaSequences*), OgaAppendTokenToSequence(int32_t, OgaSequences*, size_t),
    OgaCreateStringArray(OgaStringArray**), OgaCreateStringArrayFromStrings(const char* const*, size_t, OgaStringArray**),
    OgaStringArrayAddString(OgaStringArray*, const char*), OgaStringArrayGetCount(const OgaStringArray*, size_t*),
    OgaStringArrayGetString(const OgaStringArray*, size_t, const char**);
size_t OgaSequencesCount(const OgaSequences*), OgaSequencesGetSequenceCount(const OgaSequences*, size_t);
const int32_t* OgaSequencesGetSequenceData(const OgaSequences*, size_t);

// Generators
#define ORTLINT_OGA_OPTION(kind, Value) \
  OgaGeneratorParamsGet##kind(const OgaGeneratorParams*, const char*, Value*), OgaGeneratorParamsSet##kind(OgaGeneratorParams*, const char*, Value)
OrtlintOgaStatus OgaCreateGeneratorParams(const OgaModel*, OgaGeneratorParams**), ORTLINT_OGA_OPTION(SearchBool, bool),
    ORTLINT_OGA_OPTION(SearchNumber, double), ORTLINT_OGA_OPTION(SpeculativeBool, bool), ORTLINT_OGA_OPTION(SpeculativeNumber, double),
    OgaGeneratorParamsSetGuidance(OgaGeneratorParams*, const char*, const char*, bool),
    OgaCreateGenerator(const OgaModel*, const OgaGeneratorParams*, OgaGenerator**),
    OgaGenerator_AppendTokens(OgaGenerator*, const int32_t*, size_t), OgaGenerator_AppendTokenSequences(OgaGenerator*, const OgaSequences*),
    OgaGenerator_GenerateNextToken(OgaGenerator*), OgaGenerator_GetInput(const OgaGenerator*, const char*, OgaTensor**),
    OgaGenerator_GetLogits(OgaGenerator*, OgaTensor**), OgaGenerator_GetNextTokens(const OgaGenerator*, const int32_t**, size_t*),
    OgaGenerator_GetOutput(const OgaGenerator*, const char*, OgaTensor**),
    OgaGenerator_GetSpeculativeStats(const OgaGenerator*, OgaSpeculativeStats**), OgaGenerator_RewindTo(OgaGenerator*, size_t),
    OgaGenerator_SetHiddenStates(OgaGenerator*, OgaTensor*), OgaGenerator_SetInputs(OgaGenerator*, const OgaNamedTensors*),
    OgaGenerator_SetLogits(OgaGenerator*, OgaTensor*), OgaGenerator_SetModelInput(OgaGenerator*, const char*, OgaTensor*),
    OgaGenerator_SetRuntimeOption(OgaGenerator*, const char*, const char*), OgaGenerator_SnapshotState(OgaGenerator*),
    OgaCreateMtpGenerator(const OgaModel*, const OgaModel*, const OgaGeneratorParams*, OgaMtpGenerator**),
    OgaMtpGenerator_AppendTokens(OgaMtpGenerator*, const int32_t*, size_t), OgaMtpGenerator_GenerateNextToken(OgaMtpGenerator*),
    OgaMtpGenerator_GetSpeculativeStats(const OgaMtpGenerator*, OgaSpeculativeStats**),
    OgaSpeculativeStatsGetBool(const OgaSpeculativeStats*, const char*, bool*),
    OgaSpeculativeStatsGetCount(const OgaSpeculativeStats*, const char*, uint64_t*),
    OgaSpeculativeStatsGetNumber(const OgaSpeculativeStats*, const char*, double*);
bool OgaGenerator_IsDone(OgaGenerator*), OgaGenerator_IsSessionTerminated(const OgaGenerator*), OgaMtpGenerator_IsDone(const OgaMtpGenerator*);
size_t OgaGenerator_GetSequenceCount(const OgaGenerator*, size_t), OgaGenerator_TokenCount(const OgaGenerator*),
    OgaMtpGenerator_GetAcceptCount(const OgaMtpGenerator*), OgaMtpGenerator_GetForwardCount(const OgaMtpGenerator*),
    OgaMtpGenerator_GetSequenceCount(const OgaMtpGenerator*), OgaMtpGenerator_GetTrialCount(const OgaMtpGenerator*);
const int32_t *OgaGenerator_GetSequenceData(const OgaGenerator*, size_t), *OgaMtpGenerator_GetSequenceData(const OgaMtpGenerator*);
// Removed from current releases
OrtlintOgaStatus OgaGenerate(const OgaModel*, const OgaGeneratorParams*, OgaSequences**), OgaGenerator_ComputeLogits(OgaGenerator*),
    OgaGeneratorParamsSetInputIDs(OgaGeneratorParams*, const int32_t*, size_t, size_t, size_t),
    OgaGeneratorParamsSetInputSequences(OgaGeneratorParams*, const OgaSequences*);
OrtlintOgaStatus OgaGeneratorParamsSetInputs(OgaGeneratorParams*, const OgaNamedTensors*),
    OgaGeneratorParamsSetModelInput(OgaGeneratorParams*, const char*, OgaTensor*);

// Tokenizers
OrtlintOgaStatus OgaCreateTokenizer(const OgaModel*, OgaTokenizer**), OgaCreateTokenizerStream(const OgaTokenizer*, OgaTokenizerStream**),
    OgaCreateTokenizerStreamFromProcessor(const OgaMultiModalProcessor*, OgaTokenizerStream**),
    OgaTokenizerApplyChatTemplate(const OgaTokenizer*, const char*, const char*, const char*, bool, const char**),
    OgaTokenizerApplyChatTemplateWithOptions(const OgaTokenizer*, const char*, const char*, const char*, const char*, bool, const char**),
    OgaTokenizerDecode(const OgaTokenizer*, const int32_t*, size_t, const char**),
    OgaTokenizerDecodeBatch(const OgaTokenizer*, const OgaTensor*, OgaStringArray**),
    OgaTokenizerEncode(const OgaTokenizer*, const char*, OgaSequences*),
    OgaTokenizerEncodeBatch(const OgaTokenizer*, const char**, size_t, OgaTensor**),
    OgaTokenizerGetBorTokenId(const OgaTokenizer*, int32_t*), OgaTokenizerGetBosTokenId(const OgaTokenizer*, int32_t*),
    OgaTokenizerGetBotTokenId(const OgaTokenizer*, int32_t*), OgaTokenizerGetEorTokenId(const OgaTokenizer*, int32_t*),
    OgaTokenizerGetEosTokenIds(const OgaTokenizer*, const int32_t**, size_t*), OgaTokenizerGetEotTokenId(const OgaTokenizer*, int32_t*),
    OgaTokenizerGetPadTokenId(const OgaTokenizer*, int32_t*), OgaTokenizerStreamDecode(OgaTokenizerStream*, int32_t, const char**),
    OgaTokenizerToTokenId(const OgaTokenizer*, const char*, int32_t*),
    OgaUpdateTokenizerOptions(OgaTokenizer*, const char* const*, const char* const*, size_t);

// Images and audio
#define ORTLINT_OGA_MEDIA(kind)                                                                               \
  OgaLoad##kind(const char*, Oga##kind##s**), OgaLoad##kind##s(const OgaStringArray*, Oga##kind##s**),        \
      OgaLoad##kind##sFromBuffers(const void**, const size_t*, size_t, Oga##kind##s**)
#define ORTLINT_OGA_PROCESS(kind, ...)                                                                        \
  OgaProcessorProcess##kind(const OgaMultiModalProcessor*, const char*, __VA_ARGS__, OgaNamedTensors**),      \
      OgaProcessorProcess##kind##AndPrompts(const OgaMultiModalProcessor*, const OgaStringArray*, __VA_ARGS__, OgaNamedTensors**)
OrtlintOgaStatus ORTLINT_OGA_MEDIA(Audio), ORTLINT_OGA_MEDIA(Image), ORTLINT_OGA_PROCESS(Audios, const OgaAudios*),
    ORTLINT_OGA_PROCESS(Images, const OgaImages*), ORTLINT_OGA_PROCESS(ImagesAndAudios, const OgaImages*, const OgaAudios*),
    OgaCreateMultiModalProcessor(const OgaModel*, OgaMultiModalProcessor**),
    OgaProcessorDecode(const OgaMultiModalProcessor*, const int32_t*, size_t, const char**),
    OgaCreateStreamingProcessor(OgaModel*, OgaStreamingProcessor**), OgaStreamingProcessorFlush(OgaStreamingProcessor*, OgaNamedTensors**),
    OgaStreamingProcessorGetOption(const OgaStreamingProcessor*, const char*, const char**),
    OgaStreamingProcessorProcess(OgaStreamingProcessor*, const float*, size_t, OgaNamedTensors**),
    OgaStreamingProcessorSetOption(OgaStreamingProcessor*, const char*, const char*);

// Engines and requests
OrtlintOgaStatus OgaCreateEngine(OgaModel*, OgaEngine**), OgaEngineAddRequest(OgaEngine*, OgaRequest*),
    OgaEngineHasPendingRequests(OgaEngine*, bool*), OgaEngineRemoveRequest(OgaEngine*, OgaRequest*), OgaEngineStep(OgaEngine*, OgaRequest**),
    OgaCreateRequest(OgaGeneratorParams*, OgaRequest**), OgaRequestAddTokens(OgaRequest*, const OgaSequences*),
    OgaRequestContinue(OgaRequest*, const OgaSequences*), OgaRequestGetOpaqueData(OgaRequest*, void**),
    OgaRequestGetUnseenToken(OgaRequest*, int32_t*), OgaRequestHasUnseenTokens(const OgaRequest*, bool*),
    OgaRequestIsTurnComplete(const OgaRequest*, bool*), OgaRequestSetOpaqueData(OgaRequest*, void*);

#ifdef __cplusplus
}
#endif
