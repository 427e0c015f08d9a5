#include <onnxruntime_cxx_api.h>
#include <opencv2/opencv.hpp>
#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <queue>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

using namespace std;

static const int64_t kDims[] = {4};
static const char* const kIn[8] = {"x", "a", "b", "c", "d", "e", "f", "g"};
static const char* const kOut[2] = {"y", "z"};

static Ort::Value over(float* p) {
  auto cpu = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor<float>(cpu, p, 4, kDims, 1);
}
static vector<Ort::Value> run(Ort::Session& s, const Ort::Value* in, size_t n = 1) {
  return s.Run(Ort::RunOptions{nullptr}, kIn, in, n, kOut, 1);
}
static void run_named(Ort::Session& s, const char* const* names, size_t n, const Ort::Value* in) {
  s.Run(Ort::RunOptions{nullptr}, names, in, n, kOut, 1);
}
