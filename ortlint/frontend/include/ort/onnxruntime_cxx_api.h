// ONNX Runtime's C++ API, with the calls of old and new releases side by side.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>
#if __cplusplus >= 201703L
#include <variant>
#endif

#include "onnxruntime_c_api.h"
#include "onnxruntime_float16.h"

// Each part builds on those before it.
#include "ortlint_cxx_base.h"
#include "ortlint_cxx_values.h"
#include "ortlint_cxx_sessions.h"
#include "ortlint_cxx_kernels.h"
#include "ortlint_cxx_graphs.h"
#include "ortlint_cxx_providers.h"
