// Part of onnxruntime_cxx_api.h: reading and editing graphs.
// Older programs that say `using namespace Ort` may have a Model, Graph or Node of their own, hence the version test.
#pragma once
#if ORT_API_VERSION >= 22

namespace Ort {
struct AttrNameSubgraph;
struct ValueInfoConsumerProducerInfo;
struct OperatorSet { std::string domain; int64_t version; };

namespace detail {
ORTLINT_METHODS(ConstExternalInitializerInfoImpl, Base)
  size_t GetByteSize() const;
  int64_t GetFileOffset() const;
  const PathString GetFilePath() const;
};
}  // namespace detail
using ConstExternalInitializerInfo = detail::ConstExternalInitializerInfoImpl<detail::Unowned<const OrtExternalInitializerInfo>>;

struct ExternalInitializerInfo : detail::ConstExternalInitializerInfoImpl<OrtExternalInitializerInfo> {
  using ConstExternalInitializerInfoImpl::ConstExternalInitializerInfoImpl;
  explicit ExternalInitializerInfo(std::nullptr_t);
  explicit ExternalInitializerInfo(OrtExternalInitializerInfo*);
  ExternalInitializerInfo(OrtlintPath, int64_t, size_t);
  static Status Create(OrtlintPath, int64_t, size_t, ExternalInitializerInfo&);
  ConstExternalInitializerInfo GetConst() const;
};

namespace detail {
template <class> struct ConstGraphImpl;
template <class> struct ConstNodeImpl;

ORTLINT_METHODS(ConstValueInfoImpl, Base)
  std::vector<ValueInfoConsumerProducerInfo> GetConsumers() const;
  Status GetExternalInitializerInfo(ExternalInitializerInfo&) const, GetInitializer(ConstValue&) const;
  std::string GetName() const;
  ValueInfoConsumerProducerInfo GetProducerNode() const;
  bool IsConstantInitializer() const, IsFromOuterScope() const, IsGraphOutput() const, IsOptionalGraphInput() const,
      IsRequiredGraphInput() const;
  ConstTypeInfo TypeInfo() const;
};
}  // namespace detail
using ConstGraph = detail::ConstGraphImpl<detail::Unowned<const OrtGraph>>;
using ConstNode = detail::ConstNodeImpl<detail::Unowned<const OrtNode>>;
using ConstValueInfo = detail::ConstValueInfoImpl<detail::Unowned<const OrtValueInfo>>;

namespace detail {
ORTLINT_METHODS(ConstNodeImpl, Base)
  Status GetAttributeByName(const std::string&, ConstOpAttr&) const;
  std::vector<ConstOpAttr> GetAttributes() const;
  std::string GetDomain() const, GetEpName() const, GetName() const, GetOperatorType() const;
  ConstGraph GetGraph() const;
  size_t GetId() const;
  std::vector<ConstValueInfo> GetImplicitInputs() const, GetInputs() const, GetOutputs() const;
  int GetSinceVersion() const;
  std::vector<AttrNameSubgraph> GetSubgraphs() const;
};
ORTLINT_METHODS(ConstGraphImpl, Base)
  Graph GetGraphView(const std::vector<ConstNode>&) const;
  std::vector<ConstValueInfo> GetInitializers() const, GetInputs() const, GetOutputs() const;
  ModelMetadata GetModelMetadata() const;
  PathString GetModelPath() const;
  std::string GetName() const;
  std::vector<ConstNode> GetNodes() const;
  int64_t GetOnnxIRVersion() const;
  std::vector<OperatorSet> GetOperatorSets() const;
  ConstNode GetParentNode() const;
};
ORTLINT_METHODS(GraphImpl, ConstGraphImpl)
  void AddInitializer(const std::string&, Value&, bool), AddNode(Node&), SetInputs(std::vector<ValueInfo>&),
      SetOutputs(std::vector<ValueInfo>&);
};
ORTLINT_METHODS(ModelImpl, Base)
  void AddGraph(Graph&);
};
}  // namespace detail
using UnownedModel = detail::ModelImpl<detail::Unowned<OrtModel>>;

struct AttrNameSubgraph { std::string attr_name; ConstGraph sub_graph; };
struct ValueInfoConsumerProducerInfo { ConstNode node; int64_t index; };

struct ValueInfo : detail::ConstValueInfoImpl<OrtValueInfo> {
  ValueInfo() = default;
  explicit ValueInfo(std::nullptr_t);
  explicit ValueInfo(OrtValueInfo*);
  explicit ValueInfo(const std::string&, const ConstTypeInfo&);
  ConstValueInfo GetConst() const;
};

struct Node : detail::ConstNodeImpl<OrtNode> {
  Node() = default;
  explicit Node(std::nullptr_t);
  explicit Node(OrtNode*);
  Node(const std::string&, const std::string&, const std::string&, const std::vector<std::string>&, const std::vector<std::string>&);
  Node(const std::string&, const std::string&, const std::string&, const std::vector<std::string>&, const std::vector<std::string>&,
       std::vector<OpAttr>&);
};

struct Graph : detail::GraphImpl<OrtGraph> {
  Graph();
  explicit Graph(std::nullptr_t);
  explicit Graph(OrtGraph*);
};

struct Model : detail::ModelImpl<OrtModel> {
  using DomainOpsetPair = std::pair<std::string, int>;
  explicit Model(std::nullptr_t);
  explicit Model(OrtModel*);
  explicit Model(const std::vector<DomainOpsetPair>&);
};
}  // namespace Ort
#endif
