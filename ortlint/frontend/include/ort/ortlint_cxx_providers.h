// Part of onnxruntime_cxx_api.h: the wrappers for writing execution providers, and model packages.
// Older programs that say `using namespace Ort` may have classes of these names, hence the version test.
#pragma once
#if ORT_API_VERSION >= 24

namespace Ort {
namespace detail {
void OrtRelease(OrtEpContextConfig*), OrtRelease(OrtKernelDef*), OrtRelease(OrtKernelDefBuilder*), OrtRelease(OrtKernelRegistry*),
    OrtRelease(OrtModelPackageComponentContext*), OrtRelease(OrtModelPackageContext*), OrtRelease(OrtModelPackageOptions*),
    OrtRelease(OrtOpSchema*), OrtRelease(OrtProfilingEvent*);

ORTLINT_METHODS(ConstKernelDefImpl, Base)
  const char *GetDomain() const, *GetExecutionProvider() const, *GetOperatorType() const;
  OrtMemType GetInputMemType(size_t) const, GetOutputMemType(size_t) const;
  std::pair<int, int> GetSinceVersion() const;
};
ORTLINT_METHODS(ConstProfilingEventImpl, Base)
  const char *GetArgValue(const char*) const, *GetName() const;
  OrtProfilingEventCategory GetCategory() const;
  int64_t GetDurationUs() const, GetTimestampUs() const;
};
ORTLINT_METHODS(OpSchemaTypeConstraintImpl, Base)
  std::vector<std::string> GetAllowedTypes() const;
  std::vector<size_t> GetInputIndices() const, GetOutputIndices() const;
  std::string GetTypeParamName() const;
};
ORTLINT_METHODS(SharedPrePackedWeightCacheImpl, Base)
  Status StoreWeightData(void**, size_t*, size_t);
};
}  // namespace detail
using ConstKernelDef = detail::ConstKernelDefImpl<detail::Unowned<const OrtKernelDef>>;
using ConstOpSchemaTypeConstraint = detail::OpSchemaTypeConstraintImpl<detail::Unowned<const OrtOpSchemaTypeConstraint>>;
using ConstProfilingEvent = detail::ConstProfilingEventImpl<detail::Unowned<const OrtProfilingEvent>>;
using UnownedSharedPrePackedWeightCache = detail::SharedPrePackedWeightCacheImpl<detail::Unowned<OrtSharedPrePackedWeightCache>>;

struct KernelDef : detail::ConstKernelDefImpl<OrtKernelDef> {
  explicit KernelDef(std::nullptr_t);
  explicit KernelDef(OrtKernelDef*);
  ConstKernelDef GetConst() const;
};

struct KernelDefBuilder : detail::Base<OrtKernelDefBuilder> {
  KernelDefBuilder();
  explicit KernelDefBuilder(std::nullptr_t);
  explicit KernelDefBuilder(OrtKernelDefBuilder*);
  KernelDefBuilder &AddInputOutputAlias(int, int), &AddInputOutputAliases(const std::vector<int>&, const std::vector<int>&),
      &AddInputOutputMutableAlias(int, int), &AddInputOutputMutableAliases(const std::vector<int>&, const std::vector<int>&),
      &AddTypeConstraint(const char*, const OrtDataType*), &AddTypeConstraint(const char*, const std::vector<const OrtDataType*>&),
      &SetDomain(const char*), &SetExecutionProvider(const char*), &SetInputMemType(size_t, OrtMemType), &SetOperatorType(const char*),
      &SetOutputMemType(size_t, OrtMemType), &SetSinceVersion(int, int);
  KernelDef Build();
};

struct KernelRegistry : detail::Base<OrtKernelRegistry> {
  KernelRegistry();
  explicit KernelRegistry(std::nullptr_t);
  explicit KernelRegistry(OrtKernelRegistry*);
  Status AddKernel(const OrtKernelDef*, OrtKernelCreateFunc, void*);
};

struct ProfilingEvent : detail::ConstProfilingEventImpl<OrtProfilingEvent> {
  explicit ProfilingEvent(std::nullptr_t);
  explicit ProfilingEvent(OrtProfilingEvent*);
  ProfilingEvent(OrtProfilingEventCategory, int32_t, int32_t, const char*, int64_t, int64_t, const detail::StringMap& = {});
  ProfilingEvent(OrtProfilingEventCategory, int32_t, int32_t, const char*, int64_t, int64_t, OrtlintStrings, OrtlintStrings, size_t);
  ConstProfilingEvent GetConst() const;
};

namespace detail {
ORTLINT_METHODS(OpSchemaImpl, Base)
  std::string GetInputName(size_t) const, GetOutputName(size_t) const;
  ConstOpSchemaTypeConstraint GetInputTypeConstraint(size_t) const, GetOutputTypeConstraint(size_t) const, GetTypeConstraint(size_t) const;
  size_t GetNumInputs() const, GetNumOutputs() const, GetTypeConstraintCount() const;
  int GetSinceVersion() const;
};
ORTLINT_METHODS(ProfilingEventsContainerImpl, Base)
  Status AddEvents(const OrtProfilingEvent* const*, size_t), AddEvents(const std::vector<ProfilingEvent>&);
};
}  // namespace detail
using OpSchema = detail::OpSchemaImpl<OrtOpSchema>;
using UnownedProfilingEventsContainer = detail::ProfilingEventsContainerImpl<detail::Unowned<OrtProfilingEventsContainer>>;
OpSchema GetOpSchema(const char*, int, const char*);

struct EpContextConfig : detail::Base<OrtEpContextConfig> {
  using Base::Base;
  explicit EpContextConfig(std::nullptr_t);
  explicit EpContextConfig(const SessionOptions&);
  explicit EpContextConfig(ConstSessionOptions);
  void GetReadFunc(OrtReadNamedBufferFunc&, void*&) const, GetWriteFunc(OrtWriteNamedBufferFunc&, void*&) const;
};

const OrtModelPackageApi& GetModelPackageApi();

struct ModelPackageOptions : detail::Base<OrtModelPackageOptions> {
  using Base::Base;
  explicit ModelPackageOptions(std::nullptr_t);
  ModelPackageOptions(const Env&, const SessionOptions&);
  ModelPackageOptions(const Env&, ConstSessionOptions);
};

struct ModelPackageComponentContext : detail::Base<OrtModelPackageComponentContext> {
  using Base::Base;
  explicit ModelPackageComponentContext(std::nullptr_t);
  Session CreateSession(const Env&), CreateSession(const Env&, const SessionOptions&), CreateSession(const Env&, ConstSessionOptions);
  std::string GetSelectedVariantFolderPath() const, GetSelectedVariantName() const;
};

struct ModelPackageContext : detail::Base<OrtModelPackageContext> {
  using Base::Base;
  explicit ModelPackageContext(std::nullptr_t);
  explicit ModelPackageContext(const ORTCHAR_T*);
  template <int = 0> explicit ModelPackageContext(const detail::ForeignChar*);
  size_t GetComponentCount() const, GetVariantCount(const char*) const;
  std::vector<std::string> GetComponentNames() const, GetVariantNames(const char*) const;
  int64_t GetSchemaVersion() const;
  const char* GetVariantEpName(const char*, const char*) const;
  std::string ResolveStringRef(const char*, const char*, bool) const;
  ModelPackageComponentContext SelectComponent(const char*, const ModelPackageOptions&) const;
};
}  // namespace Ort
#endif
