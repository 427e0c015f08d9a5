// Repairing and blending photographs.
#pragma once
#include "imgproc.hpp"

namespace cv {
enum { INPAINT_NS, INPAINT_TELEA, NORMAL_CLONE = 1, MIXED_CLONE };
void fastNlMeansDenoising(InputArray, OutputArray, float = 3, int = 7, int = 21),
    fastNlMeansDenoisingColored(InputArray, OutputArray, float = 3, float = 3, int = 7, int = 21),
    inpaint(InputArray, InputArray, OutputArray, double, int), seamlessClone(InputArray, InputArray, InputArray, Point, OutputArray, int);
}  // namespace cv
