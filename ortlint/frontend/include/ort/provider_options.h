#pragma once
#include <string>
#include <unordered_map>
#include <vector>

namespace onnxruntime {
using ProviderOptions = std::unordered_map<std::string, std::string>;
using ProviderOptionsMap = std::unordered_map<std::string, ProviderOptions>;
using ProviderOptionsVector = std::vector<ProviderOptions>;
}  // namespace onnxruntime
