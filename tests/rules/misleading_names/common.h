#pragma once
#include <onnxruntime_cxx_api.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

inline const int64_t shape[] = {4};
