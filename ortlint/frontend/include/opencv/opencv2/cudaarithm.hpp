// The GPU forms of the usual preprocessing steps.
#pragma once
#include "imgproc.hpp"

namespace cv {
namespace cuda {
void add(InputArray, InputArray, OutputArray, InputArray = noArray(), int = -1, Stream& = Stream::Null()),
    copyMakeBorder(InputArray, OutputArray, int, int, int, int, int, Scalar = Scalar(), Stream& = Stream::Null()),
    cvtColor(InputArray, OutputArray, int, int = 0, Stream& = Stream::Null()),
    divide(InputArray, InputArray, OutputArray, double = 1, int = -1, Stream& = Stream::Null()),
    merge(const GpuMat*, size_t, OutputArray, Stream& = Stream::Null()), merge(const std::vector<GpuMat>&, OutputArray, Stream& = Stream::Null()),
    multiply(InputArray, InputArray, OutputArray, double = 1, int = -1, Stream& = Stream::Null()),
    resize(InputArray, OutputArray, Size, double = 0, double = 0, int = 1, Stream& = Stream::Null()),
    split(InputArray, GpuMat*, Stream& = Stream::Null()), split(InputArray, std::vector<GpuMat>&, Stream& = Stream::Null()),
    subtract(InputArray, InputArray, OutputArray, InputArray = noArray(), int = -1, Stream& = Stream::Null()),
    warpAffine(InputArray, OutputArray, InputArray, Size, int = 1, int = 0, Scalar = Scalar(), Stream& = Stream::Null());
}  // namespace cuda
}  // namespace cv
