// Part of onnxruntime_cxx_api.h: devices, environments, options, sessions and bindings.
#pragma once

namespace Ort {
namespace detail {
ORTLINT_METHODS(SyncStreamImpl, Base)
  void* GetHandle();
};
ORTLINT_METHODS(HardwareDeviceImpl, Base)
  uint32_t DeviceId() const, VendorId() const;
  ConstKeyValuePairs Metadata() const;
  OrtHardwareDeviceType Type() const;
  const char* Vendor() const;
};
ORTLINT_METHODS(DeviceEpIncompatibilityDetailsImpl, Base)
  int32_t GetErrorCode() const;
  const char* GetNotes() const;
  uint32_t GetReasonsBitmask() const;
};
ORTLINT_METHODS(EpAssignedNodeImpl, Base)
  std::string GetDomain() const, GetName() const, GetOperatorType() const;
};
}  // namespace detail
using ConstEpAssignedNode = detail::EpAssignedNodeImpl<detail::Unowned<const OrtEpAssignedNode>>;
using ConstHardwareDevice = detail::HardwareDeviceImpl<detail::Unowned<const OrtHardwareDevice>>;
using UnownedSyncStream = detail::SyncStreamImpl<detail::Unowned<OrtSyncStream>>;

struct DeviceEpIncompatibilityDetails : detail::DeviceEpIncompatibilityDetailsImpl<OrtDeviceEpIncompatibilityDetails> {
  explicit DeviceEpIncompatibilityDetails(std::nullptr_t);
  explicit DeviceEpIncompatibilityDetails(OrtDeviceEpIncompatibilityDetails*);
};

struct SyncStream : detail::SyncStreamImpl<OrtSyncStream> {
  explicit SyncStream(std::nullptr_t);
  explicit SyncStream(OrtSyncStream*);
};

namespace detail {
ORTLINT_METHODS(EpDeviceImpl, Base)
  SyncStream CreateSyncStream(ConstKeyValuePairs = {}) const;
  ConstHardwareDevice Device() const;
  ConstKeyValuePairs EpMetadata() const, EpOptions() const;
  const char *EpName() const, *EpVendor() const;
  ConstMemoryInfo GetMemoryInfo(OrtDeviceMemoryType) const;
};
ORTLINT_METHODS(EpAssignedSubgraphImpl, Base)
  std::string GetEpName() const;
  std::vector<ConstEpAssignedNode> GetNodes() const;
};
}  // namespace detail
using ConstEpAssignedSubgraph = detail::EpAssignedSubgraphImpl<detail::Unowned<const OrtEpAssignedSubgraph>>;
using ConstEpDevice = detail::EpDeviceImpl<detail::Unowned<const OrtEpDevice>>;

struct EpDevice : detail::EpDeviceImpl<OrtEpDevice> {
  explicit EpDevice(std::nullptr_t);
  explicit EpDevice(OrtEpDevice*);
  EpDevice(OrtEpFactory&, ConstHardwareDevice&, ConstKeyValuePairs = {}, ConstKeyValuePairs = {});
};

AllocatedStringPtr GetCompatibilityInfoFromModelAllocated(OrtlintPath, const char*, OrtAllocator*),
    GetCompatibilityInfoFromModelBytesAllocated(const void*, size_t, const char*, OrtAllocator*);
OrtCompiledModelCompatibility GetModelCompatibilityForEpDevices(const std::vector<ConstEpDevice>&, const char*);

struct ThreadingOptions : detail::Base<OrtThreadingOptions> {
  ThreadingOptions();
  ThreadingOptions &SetGlobalCustomCreateThreadFn(OrtCustomCreateThreadFn), &SetGlobalCustomJoinThreadFn(OrtCustomJoinThreadFn),
      &SetGlobalCustomThreadCreationOptions(void*), &SetGlobalDenormalAsZero(), &SetGlobalInterOpNumThreads(int),
      &SetGlobalIntraOpNumThreads(int), &SetGlobalSpinControl(int);
};

struct Env : detail::Base<OrtEnv> {
  explicit Env(std::nullptr_t);
  explicit Env(OrtEnv*);
  explicit Env(const OrtEnvCreationOptions*);
  Env(OrtLoggingLevel = ORT_LOGGING_LEVEL_WARNING, const char* = "");
  Env(OrtLoggingLevel, const char*, OrtLoggingFunction, void*);
  Env(const OrtThreadingOptions*, OrtLoggingLevel = ORT_LOGGING_LEVEL_WARNING, const char* = "");
  Env(const OrtThreadingOptions*, OrtLoggingFunction, void*, OrtLoggingLevel = ORT_LOGGING_LEVEL_WARNING, const char* = "");
  Env &DisableTelemetryEvents(), &EnableTelemetryEvents(), &UpdateEnvWithCustomLogLevel(OrtLoggingLevel),
      &SetPerSessionThreadPoolCallbacks(const OrtThreadPoolCallbacksConfig&);

  Env &CreateAndRegisterAllocator(const OrtMemoryInfo*, const OrtArenaCfg*),
      &CreateAndRegisterAllocatorV2(const std::string&, const OrtMemoryInfo*, const detail::StringMap&, const OrtArenaCfg*),
      &RegisterAllocator(OrtAllocator*), &UnregisterAllocator(const OrtMemoryInfo*);
  UnownedAllocator CreateSharedAllocator(const OrtEpDevice*, OrtDeviceMemoryType, OrtAllocatorType, const OrtKeyValuePairs*),
      GetSharedAllocator(const OrtMemoryInfo*);
  void ReleaseSharedAllocator(const OrtEpDevice*, OrtDeviceMemoryType);

  Env &RegisterExecutionProviderLibrary(const char*, const detail::PathString&), &UnregisterExecutionProviderLibrary(const char*);
  template <int = 0> Env& RegisterExecutionProviderLibrary(const char*, const detail::ForeignString&);
  std::vector<ConstEpDevice> GetEpDevices() const;
  std::vector<ConstHardwareDevice> GetHardwareDevices() const;
  size_t GetNumHardwareDevices() const;
  DeviceEpIncompatibilityDetails GetHardwareDeviceEpIncompatibilityDetails(const char*, ConstHardwareDevice) const;
  Status CopyTensor(const OrtValue*, OrtValue*, OrtSyncStream*) const,
      CopyTensors(const std::vector<Value>&, const std::vector<Value>&, OrtSyncStream*) const;
};

#define ORTLINT_PROVIDER_CLASS(Name) \
  struct Name : detail::Base<Ort##Name##V2> { \
    Name(); \
    Name(std::nullptr_t); \
    std::string Get##Name##AsString() const; \
    void* GetOptionByName(const char*) const; \
    void Update(const detail::StringMap&), UpdateWithValue(const char*, void*); \
  }
ORTLINT_PROVIDER_CLASS(CUDAProviderOptions);
ORTLINT_PROVIDER_CLASS(TensorRTProviderOptions);

struct PrepackedWeightsContainer : detail::Base<OrtPrepackedWeightsContainer> {
  PrepackedWeightsContainer();
  explicit PrepackedWeightsContainer(std::nullptr_t);
  explicit PrepackedWeightsContainer(OrtPrepackedWeightsContainer*);
};

struct CustomOpConfigs {
  CustomOpConfigs& AddConfig(const char*, const char*, const char*);
  const detail::StringMap& GetFlattenedConfigs() const;
};

struct CustomOpDomain : detail::Base<OrtCustomOpDomain> {
  using Base::Base;
  explicit CustomOpDomain(std::nullptr_t);
  explicit CustomOpDomain(const char*);
  void Add(const OrtCustomOp*);
};

struct LoraAdapter : detail::Base<OrtLoraAdapter> {
  using Base::Base;
  explicit LoraAdapter(std::nullptr_t);
  static LoraAdapter CreateLoraAdapter(const detail::PathString&, OrtAllocator*),
      CreateLoraAdapterFromArray(const void*, size_t, OrtAllocator*);
  template <int = 0> static LoraAdapter CreateLoraAdapter(const detail::ForeignString&, OrtAllocator*);
};

struct RunOptions : detail::Base<OrtRunOptions> {
  RunOptions();
  explicit RunOptions(std::nullptr_t);
  RunOptions &AddActiveLoraAdapter(const LoraAdapter&), &AddConfigEntry(const char*, const char*), &DisableProfiling(),
      &EnableProfiling(OrtlintPath), &SetRunLogSeverityLevel(int), &SetRunLogVerbosityLevel(int), &SetRunTag(const char*),
      &SetSyncStream(OrtSyncStream*), &SetTerminate(), &UnsetTerminate();
  const char *GetConfigEntry(const char*), *GetRunTag() const;
  int GetRunLogSeverityLevel() const, GetRunLogVerbosityLevel() const;
};

namespace detail {
ORTLINT_METHODS(ConstSessionOptionsImpl, Base)
  SessionOptions Clone() const;
  std::string GetConfigEntry(const char*) const, GetConfigEntryOrDefault(const char*, const std::string&) const;
  ExecutionMode GetExecutionMode() const;
  bool GetMemPatternEnabled() const, HasConfigEntry(const char*) const;
};

ORTLINT_METHODS(SessionOptionsImpl, ConstSessionOptionsImpl)
  SessionOptionsImpl &AddConfigEntry(const char*, const char*), &AddFreeDimensionOverride(const char*, int64_t),
      &AddFreeDimensionOverrideByName(const char*, int64_t), &DisableCpuMemArena(), &DisableMemPattern(), &DisableProfiling(),
      &EnableCpuMemArena(), &EnableMemPattern(), &EnableProfiling(const ORTCHAR_T*), &SetDeterministicCompute(bool),
      &SetExecutionMode(ExecutionMode), &SetGraphOptimizationLevel(GraphOptimizationLevel), &SetLoadCancellationFlag(bool),
      &SetLogId(const char*), &SetLogSeverityLevel(int), &SetOptimizedModelFilePath(const ORTCHAR_T*);
  template <int = 0> SessionOptionsImpl& EnableProfiling(const ForeignChar*);
  template <int = 0> SessionOptionsImpl& SetOptimizedModelFilePath(const ForeignChar*);

  // Before 1.0
  SessionOptionsImpl &SetGraphOptimizationLevel(int), &SetThreadPoolSize(int);

  // Threads
  SessionOptionsImpl &DisablePerSessionThreads(), &SetCustomCreateThreadFn(OrtCustomCreateThreadFn),
      &SetCustomJoinThreadFn(OrtCustomJoinThreadFn), &SetCustomThreadCreationOptions(void*), &SetInterOpNumThreads(int),
      &SetIntraOpNumThreads(int);

  // Weights
  SessionOptionsImpl &AddExternalInitializers(const std::vector<std::string>&, const std::vector<Value>&),
      &AddExternalInitializersFromFilesInMemory(const std::vector<PathString>&, const std::vector<char*>&, const std::vector<size_t>&),
      &AddInitializer(const char*, const OrtValue*);
  template <int = 0> SessionOptionsImpl& AddExternalInitializersFromFilesInMemory(
      const std::vector<ForeignString>&, const std::vector<char*>&, const std::vector<size_t>&);

  // Custom operators
  SessionOptionsImpl &Add(OrtCustomOpDomain*), &EnableOrtCustomOps(), &RegisterCustomOpsUsingFunction(const char*),
      &RegisterCustomOpsLibrary(const ORTCHAR_T*, const CustomOpConfigs& = {});
  template <int = 0> SessionOptionsImpl& RegisterCustomOpsLibrary(const ForeignChar*, const CustomOpConfigs& = {});

  // Execution providers
  SessionOptionsImpl &AppendExecutionProvider(const std::string&, const StringMap& = {}),
      &AppendExecutionProvider_CANN(const OrtCANNProviderOptions&), &AppendExecutionProvider_CPU(int),
      &AppendExecutionProvider_CUDA(const OrtCUDAProviderOptions&), &AppendExecutionProvider_CUDA_V2(const OrtCUDAProviderOptionsV2&),
      &AppendExecutionProvider_Dnnl(const OrtDnnlProviderOptions&), &AppendExecutionProvider_MIGraphX(const OrtMIGraphXProviderOptions&),
      &AppendExecutionProvider_OpenVINO(const OrtOpenVINOProviderOptions&), &AppendExecutionProvider_OpenVINO_V2(const StringMap& = {}),
      &AppendExecutionProvider_ROCM(const OrtROCMProviderOptions&), &AppendExecutionProvider_TensorRT(const OrtTensorRTProviderOptions&),
      &AppendExecutionProvider_TensorRT_V2(const OrtTensorRTProviderOptionsV2&),
      &AppendExecutionProvider_V2(Env&, const std::vector<ConstEpDevice>&, const KeyValuePairs&),
      &AppendExecutionProvider_V2(Env&, const std::vector<ConstEpDevice>&, const StringMap&),
      &AppendExecutionProvider_VitisAI(const StringMap& = {}), &SetEpSelectionPolicy(EpSelectionDelegate, void* = nullptr),
      &SetEpSelectionPolicy(OrtExecutionProviderDevicePolicy), &ClearEpContextDataReadFunc(),
      &SetEpContextDataReadFunc(OrtReadNamedBufferFunc, void*);
};
}  // namespace detail
using ConstSessionOptions = detail::ConstSessionOptionsImpl<detail::Unowned<const OrtSessionOptions>>;
using UnownedSessionOptions = detail::SessionOptionsImpl<detail::Unowned<OrtSessionOptions>>;

struct SessionOptions : detail::SessionOptionsImpl<OrtSessionOptions> {
  SessionOptions();
  explicit SessionOptions(std::nullptr_t);
  explicit SessionOptions(OrtSessionOptions*);
  ConstSessionOptions GetConst() const;
  UnownedSessionOptions GetUnowned() const;
};

struct ModelCompilationOptions : detail::Base<OrtModelCompilationOptions> {
  using Base::Base;
  explicit ModelCompilationOptions(std::nullptr_t);
  ModelCompilationOptions(const Env&, const SessionOptions&);
  ModelCompilationOptions(const Env&, ConstSessionOptions);
  ModelCompilationOptions &SetEpContextBinaryInformation(OrtlintPath, OrtlintPath), &SetEpContextEmbedMode(bool), &SetFlags(uint32_t),
      &SetGraphOptimizationLevel(GraphOptimizationLevel), &SetInputModel(const OrtModel*),
      &SetInputModelFromBuffer(const void*, size_t), &SetInputModelPath(OrtlintPath),
      &SetOutputModelBuffer(OrtAllocator*, void**, size_t*), &SetOutputModelExternalInitializersFile(OrtlintPath, size_t),
      &SetOutputModelGetInitializerLocationFunc(OrtGetInitializerLocationFunc, void*), &SetOutputModelPath(OrtlintPath),
      &SetOutputModelWriteFunc(OrtWriteBufferFunc, void*), &SetEpContextDataWriteFunc(OrtWriteNamedBufferFunc, void*),
      &SetOutputModelExternalInitializersAlignment(size_t, size_t), &SetWeightlessEnabled(bool),
      &SetOutputModelExternalInitializersBuffer(OrtlintPath, size_t, OrtAllocator*, void**, size_t*);
};
Status CompileModel(const Env&, const ModelCompilationOptions&);

struct ModelMetadata : detail::Base<OrtModelMetadata> {
  using Base::Base;
  explicit ModelMetadata(std::nullptr_t);
  int64_t GetVersion() const;
  AllocatedStringPtr GetDescriptionAllocated(OrtAllocator*) const, GetDomainAllocated(OrtAllocator*) const,
      GetGraphDescriptionAllocated(OrtAllocator*) const, GetGraphNameAllocated(OrtAllocator*) const,
      GetProducerNameAllocated(OrtAllocator*) const, LookupCustomMetadataMapAllocated(const char*, OrtAllocator*) const;
  std::vector<AllocatedStringPtr> GetCustomMetadataMapKeysAllocated(OrtAllocator*) const;
  // Up to 1.12
  char *GetDescription(OrtAllocator*) const, *GetDomain(OrtAllocator*) const, *GetGraphDescription(OrtAllocator*) const,
      *GetGraphName(OrtAllocator*) const, *GetProducerName(OrtAllocator*) const,
      *LookupCustomMetadataMap(const char*, OrtAllocator*) const, **GetCustomMetadataMapKeys(OrtAllocator*, int64_t&) const;
};

namespace detail {
ORTLINT_METHODS(ConstSessionImpl, Base)
  size_t GetInputCount() const, GetOutputCount() const, GetOverridableInitializerCount() const;
  std::vector<std::string> GetInputNames() const, GetOutputNames() const, GetOverridableInitializerNames() const;
  AllocatedStringPtr GetInputNameAllocated(size_t, OrtAllocator*) const, GetOutputNameAllocated(size_t, OrtAllocator*) const,
      GetOverridableInitializerNameAllocated(size_t, OrtAllocator*) const;
  TypeInfo GetInputTypeInfo(size_t) const, GetOutputTypeInfo(size_t) const, GetOverridableInitializerTypeInfo(size_t) const;
  std::vector<ConstEpDevice> GetEpDeviceForInputs() const, GetEpDeviceForOutputs() const;
  std::vector<ConstEpAssignedSubgraph> GetEpGraphAssignmentInfo() const;
  std::vector<ConstMemoryInfo> GetMemoryInfoForInputs() const, GetMemoryInfoForOutputs() const;
  ModelMetadata GetModelMetadata() const;
  int GetOpset(const std::string&) const;
  uint64_t GetProfilingStartTimeNs() const;
#if ORT_API_VERSION >= 22
  std::vector<ValueInfo> GetInputs() const, GetOutputs() const;
#endif
};

ORTLINT_METHODS(SessionImpl, ConstSessionImpl)
  std::vector<Value> Run(const RunOptions&, const char* const*, const Value*, size_t, const char* const*, size_t);
  void Run(const RunOptions&, const char* const*, const Value*, size_t, const char* const*, Value*, size_t);
  void Run(const RunOptions&, const IoBinding&);
  // Before 1.0 a null pointer passes for the options.
  template <class Null, class = typename std::enable_if<std::is_same<Null, std::nullptr_t>::value>::type>
  std::vector<Value> Run(Null, const char* const*, const Value*, size_t, const char* const*, size_t);
  void RunAsync(const RunOptions&, const char* const*, const Value*, size_t, const char* const*, Value*, size_t,
                RunAsyncCallbackFn, void*);
  AllocatedStringPtr EndProfilingAllocated(OrtAllocator*);
  void ReleaseCapturedGraph(int), SetEpDynamicOptions(const char* const*, const char* const*, size_t);
#if ORT_API_VERSION >= 22
  void FinalizeModelEditorSession(const Model&, const SessionOptions&, OrtPrepackedWeightsContainer* = nullptr);
#endif
};
}  // namespace detail
using ConstSession = detail::ConstSessionImpl<detail::Unowned<const OrtSession>>;
using UnownedSession = detail::SessionImpl<detail::Unowned<OrtSession>>;

struct Session : detail::SessionImpl<OrtSession> {
  explicit Session(std::nullptr_t);
  explicit Session(OrtSession*);
  Session(const Env&, const ORTCHAR_T*, const SessionOptions&);
  Session(const Env&, const ORTCHAR_T*, const SessionOptions&, OrtPrepackedWeightsContainer*);
  template <int = 0> Session(const Env&, const detail::ForeignChar*, const SessionOptions&);
  template <int = 0> Session(const Env&, const detail::ForeignChar*, const SessionOptions&, OrtPrepackedWeightsContainer*);
  Session(const Env&, const void*, size_t, const SessionOptions&);
  Session(const Env&, const void*, size_t, const SessionOptions&, OrtPrepackedWeightsContainer*);
#if ORT_API_VERSION >= 22
  Session(const Env&, const Model&, const SessionOptions&);
#endif
  static Session CreateModelEditorSession(const Env&, OrtlintPath, const SessionOptions&),
      CreateModelEditorSession(const Env&, const void*, size_t, const SessionOptions&);
  ConstSession GetConst() const;
  UnownedSession GetUnowned() const;
  // Up to 1.12
  char *EndProfiling(OrtAllocator*) const, *GetInputName(size_t, OrtAllocator*) const,
      *GetOutputName(size_t, OrtAllocator*) const, *GetOverridableInitializerName(size_t, OrtAllocator*) const;
};

namespace detail {
ORTLINT_METHODS(ConstIoBindingImpl, Base)
  std::vector<std::string> GetOutputNames() const, GetOutputNames(OrtAllocator*) const;
  std::vector<Value> GetOutputValues() const, GetOutputValues(OrtAllocator*) const;
};
ORTLINT_METHODS(IoBindingImpl, ConstIoBindingImpl)
  void BindInput(const char*, const Value&), BindOutput(const char*, const Value&), BindOutput(const char*, const OrtMemoryInfo*),
      ClearBoundInputs(), ClearBoundOutputs(), SynchronizeInputs(), SynchronizeOutputs();
};
}  // namespace detail
using ConstIoBinding = detail::ConstIoBindingImpl<detail::Unowned<const OrtIoBinding>>;
using UnownedIoBinding = detail::IoBindingImpl<detail::Unowned<OrtIoBinding>>;

struct IoBinding : detail::IoBindingImpl<OrtIoBinding> {
  explicit IoBinding(std::nullptr_t);
  explicit IoBinding(Session&);
  ConstIoBinding GetConst() const;
  UnownedIoBinding GetUnowned() const;
};
}  // namespace Ort
