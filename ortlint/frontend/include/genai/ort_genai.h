// The C++ API of onnxruntime-genai. Its classes are the C handles themselves, held by `std::unique_ptr`.
#pragma once
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ort_genai_c.h"

#if __cplusplus >= 202002L
#include <span>
#define OGA_USE_SPAN 1
#define ORTLINT_WITH_SPAN(...) __VA_ARGS__
using OrtlintOgaTokens = std::span<const int32_t>;
#else
#define ORTLINT_WITH_SPAN(...)
using OrtlintOgaTokens = std::vector<int32_t>;
#endif

// Opens a handle's class.
#define ORTLINT_OGA_CLASS(Name) \
  struct Name : OgaAbstract {   \
    using Owner = std::unique_ptr<Name>; \
    static void operator delete(void*);

struct OgaBFloat16_t;
struct OgaFloat16_t;
struct OgaAbstract {
  OgaAbstract() = delete;
  OgaAbstract(const OgaAbstract&) = delete;
  void operator=(const OgaAbstract&) = delete;
};
struct OgaHandle { ~OgaHandle() noexcept; };
struct OgaString {
  OgaString(const char*);
  ~OgaString();
  operator const char*() const;
  const char* p_;
};
void OgaCheckResult(OgaResult*);
#if __cplusplus >= 201703L
template <class> inline constexpr OgaElementType OgaTypeToElementType = OgaElementType_undefined;
#endif

namespace Oga {
int GetCurrentGpuDeviceId();
void SetCurrentGpuDeviceId(int), SetLogBool(const char*, bool), SetLogCallback(void (*)(const char*, size_t)),
    SetLogString(const char*, const char*), SetTelemetryEnabled(bool);
}  // namespace Oga

ORTLINT_OGA_CLASS(OgaResult)
  const char* GetError() const;
};

// Tensors, sequences and strings
ORTLINT_OGA_CLASS(OgaStringArray)
  static Owner Create(), Create(const char* const*, size_t);
  void Add(const char*);
  size_t Count() const;
  const char* Get(size_t) const;
};
ORTLINT_OGA_CLASS(OgaSequences)
  static Owner Create();
  void Append(const int32_t*, size_t), Append(int32_t, size_t), Append(const std::vector<int32_t>&);
  size_t Count() const, SequenceCount(size_t) const;
  const int32_t* SequenceData(size_t) const;
  ORTLINT_WITH_SPAN(void Append(OrtlintOgaTokens); OrtlintOgaTokens Get(size_t) const;)
};
ORTLINT_OGA_CLASS(OgaTensor)
  static Owner Create(void*, const int64_t*, size_t, OgaElementType);
  ORTLINT_WITH_SPAN(static Owner Create(void*, std::span<const int64_t>, OgaElementType);
                    template <class Element> static Owner Create(Element*, std::span<const int64_t>);)
  void* Data();
  std::vector<int64_t> Shape();
  OgaElementType Type();
};
ORTLINT_OGA_CLASS(OgaNamedTensors)
  static Owner Create();
  size_t Count() const;
  void Delete(const char*), Set(const char*, OgaTensor&);
  OgaTensor::Owner Get(const char*);
  OgaStringArray::Owner GetNames() const;
};

// Configurations, models and adapters
ORTLINT_OGA_CLASS(OgaRuntimeSettings)
  static Owner Create();
  void SetHandle(const char*, void*), SetHandle(const std::string&, void*);
};
ORTLINT_OGA_CLASS(OgaConfig)
  static Owner Create(const char*), CreateFromPackageEp(const char*, const char*);
  void AddModelData(const std::string&, const void*, size_t), AppendProvider(const char*),
      ClearDecoderProviderOptionsHardwareDeviceId(const char*), ClearDecoderProviderOptionsHardwareDeviceType(const char*),
      ClearDecoderProviderOptionsHardwareVendorId(const char*), ClearProviders(), Overlay(const char*), RemoveModelData(const std::string&),
      SetDecoderProviderOptionsHardwareDeviceId(const char*, uint32_t), SetDecoderProviderOptionsHardwareDeviceType(const char*, const char*),
      SetDecoderProviderOptionsHardwareVendorId(const char*, uint32_t), SetProviderOption(const char*, const char*, const char*);
#if __cplusplus >= 201703L
  void AddModelData(const std::string&, const std::vector<std::byte>&);
#endif
  ORTLINT_WITH_SPAN(void AddModelData(const std::string&, std::span<const std::byte>);)
};
ORTLINT_OGA_CLASS(OgaModel)
  static Owner Create(const char*), Create(const char*, const OgaRuntimeSettings&), Create(const OgaConfig&);
  OgaString GetDeviceType() const, GetType() const;
  OgaSequences::Owner Generate(const OgaGeneratorParams&) const;  // removed
};
ORTLINT_OGA_CLASS(OgaAdapters)
  static Owner Create(const OgaModel&);
  void LoadAdapter(const char*, const char*), UnloadAdapter(const char*);
};

// Generators
ORTLINT_OGA_CLASS(OgaSpeculativeStats)
  bool GetBool(const char*) const;
  uint64_t GetCount(const char*) const;
  double GetNumber(const char*) const;
};
ORTLINT_OGA_CLASS(OgaGeneratorParams)
  static Owner Create(const OgaModel&);
  bool GetSearchBool(const char*) const, GetSpeculativeBool(const char*) const;
  double GetSearchNumber(const char*) const, GetSpeculativeNumber(const char*) const;
  void SetGuidance(const char*, const char*, bool = false), SetSearchOption(const char*, double), SetSearchOptionBool(const char*, bool),
      SetSpeculativeBool(const char*, bool), SetSpeculativeNumber(const char*, double);
  // Removed
  void SetInputIDs(const int32_t*, size_t, size_t, size_t), SetInputs(OgaNamedTensors&), SetInputSequences(const OgaSequences&),
      SetModelInput(const char*, OgaTensor&);
};
ORTLINT_OGA_CLASS(OgaGenerator)
  static Owner Create(const OgaModel&, const OgaGeneratorParams&);
  void AppendTokens(const int32_t*, size_t), AppendTokenSequences(const OgaSequences&), GenerateNextToken(), RewindTo(size_t),
      SetActiveAdapter(OgaAdapters&, const char*), SetHiddenStates(OgaTensor&), SetInputs(OgaNamedTensors&), SetLogits(OgaTensor&),
      SetModelInput(const char*, OgaTensor&), SetRuntimeOption(const char*, const char*), SnapshotState();
  OgaTensor::Owner GetInput(const char*), GetLogits(), GetOutput(const char*);
  OrtlintOgaTokens GetNextTokens();
  size_t GetSequenceCount(size_t) const, TokenCount() const;
  const int32_t* GetSequenceData(size_t) const;
  OgaSpeculativeStats::Owner GetSpeculativeStats() const;
  bool IsDone() const, IsSessionTerminated() const;
  ORTLINT_WITH_SPAN(void AppendTokens(OrtlintOgaTokens); OrtlintOgaTokens GetSequence(size_t) const;)
  void ComputeLogits();  // removed
};
ORTLINT_OGA_CLASS(OgaMtpGenerator)
  static Owner Create(const OgaModel&, const OgaModel&, OgaGeneratorParams&);
  void AppendTokens(const int32_t*, size_t), GenerateNextToken();
  size_t GetAcceptCount() const, GetForwardCount() const, GetSequenceCount() const, GetTrialCount() const;
  const int32_t* GetSequenceData() const;
  OgaSpeculativeStats::Owner GetSpeculativeStats() const;
  bool IsDone() const;
};

// Tokenizers
ORTLINT_OGA_CLASS(OgaTokenizer)
  static Owner Create(const OgaModel&);
  OgaString ApplyChatTemplate(const char*, const char*, const char*, bool) const,
      ApplyChatTemplateWithOptions(const char*, const char*, const char*, const char*, bool) const, Decode(const int32_t*, size_t) const;
  OgaStringArray::Owner DecodeBatch(const OgaTensor&) const;
  void Encode(const char*, OgaSequences&) const, UpdateOptions(const char* const*, const char* const*, size_t);
  OgaTensor::Owner EncodeBatch(const char**, size_t) const;
  int32_t GetBorTokenId() const, GetBosTokenId() const, GetBotTokenId() const, GetEorTokenId() const, GetEotTokenId() const,
      GetPadTokenId() const, ToTokenId(const char*) const;
  OrtlintOgaTokens GetEosTokenIds() const;
  ORTLINT_WITH_SPAN(OgaString Decode(OrtlintOgaTokens) const;)
};
ORTLINT_OGA_CLASS(OgaTokenizerStream)
  static Owner Create(const OgaMultiModalProcessor&), Create(const OgaTokenizer&);
  const char* Decode(int32_t);
};

// Images and audio
#define ORTLINT_OGA_MEDIA_CLASS(Name)                                                          \
  ORTLINT_OGA_CLASS(Name)                                                                      \
    static Owner Load(const std::vector<const char*>&), Load(const void**, const size_t*, size_t); \
    ORTLINT_WITH_SPAN(static Owner Load(std::span<const char* const>);)                        \
  }
ORTLINT_OGA_MEDIA_CLASS(OgaAudios);
ORTLINT_OGA_MEDIA_CLASS(OgaImages);
#define ORTLINT_OGA_PROMPTS(Prompt)                                                                                                \
  OgaNamedTensors::Owner ProcessAudios(Prompt, const OgaAudios* = nullptr) const, ProcessImages(Prompt, const OgaImages* = nullptr) const, \
      ProcessImagesAndAudios(Prompt, const OgaImages* = nullptr, const OgaAudios* = nullptr) const
ORTLINT_OGA_CLASS(OgaMultiModalProcessor)
  static Owner Create(const OgaModel&);
  ORTLINT_OGA_PROMPTS(const char*);
  ORTLINT_OGA_PROMPTS(const std::vector<const char*>&);
  OgaString Decode(const int32_t*, size_t) const;
  ORTLINT_WITH_SPAN(OgaString Decode(OrtlintOgaTokens) const;)
};
ORTLINT_OGA_CLASS(OgaStreamingProcessor)
  static Owner Create(OgaModel&);
  OgaNamedTensors::Owner Flush(), Process(const float*, size_t);
  OgaString GetOption(const char*) const;
  void SetOption(const char*, const char*);
};

// Engines and requests
ORTLINT_OGA_CLASS(OgaRequest)
  static Owner Create(OgaGeneratorParams&);
  void AddTokens(const OgaSequences&), Continue(const OgaSequences&), *GetOpaqueData(), SetOpaqueData(void*);
  int32_t GetUnseenToken();
  bool HasUnseenTokens() const, IsTurnComplete() const;
};
ORTLINT_OGA_CLASS(OgaEngine)
  static Owner Create(OgaModel&);
  void Add(OgaRequest&), Remove(OgaRequest&);
  bool HasPendingRequests();
  OgaRequest::Owner Step();
};
