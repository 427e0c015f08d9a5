// Other holders of a tensor's data.
#include <cuda_runtime.h>
#include <jni.h>
#include <windows.h>

#include <Eigen/Dense>
#include <gsl/gsl>
#include <unsupported/Eigen/CXX11/Tensor>

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Derived> typename Derived::Scalar total(const Eigen::MatrixBase<Derived>& matrix) { return matrix.sum(); }

float eigen(std::vector<float>& data) {
  Eigen::Map<RowMajor> map(data.data(), 2, 2);
  RowMajor copy = map.transpose() * 2, zeros = RowMajor::Zero(2, 2), sized(2, 2);
  map = (map.rowwise() - map.colwise().mean()).array().square();
  copy.row(0) = Eigen::Map<const Eigen::RowVectorXf>(copy.data(), 2).normalized();
  Eigen::Vector3f point{1, 2, 3};
  point << 1, 2, 3;
  Eigen::Tensor<float, 3> tensor(1, 2, 2);
  Eigen::TensorMap<Eigen::Tensor<float, 3>> view(tensor.data(), 1, 2, 2);
  tensor = view.shuffle(Eigen::array<int, 3>{2, 0, 1});
  return total(copy) + point.x() + copy.block<1, 1>(0, 0)(0) + tensor(0, 0, 0);
}

void spans(std::vector<float>& data, const std::vector<float>& constant) {
  gsl::span<float> whole = data, part(data.data(), 0), deduced = gsl::span(data);
  gsl::span<const float> read_only = whole.subspan(1), other = gsl::make_span(constant);
  auto guard = gsl::finally([&] { data.clear(); });
}

void platforms(JNIEnv* java, jfloatArray array, const char* path) {
  float *device, *host = java->GetFloatArrayElements(array, nullptr);
  if (cudaMalloc(&device, 4) == cudaSuccess) cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice);
  WCHAR wide[MAX_PATH];
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, _countof(wide));
  FreeLibrary(LoadLibrary(wide));
}
