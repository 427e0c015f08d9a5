// Reading and writing images.
#pragma once
#include "core.hpp"

namespace cv {
enum ImreadModes {
  IMREAD_UNCHANGED = -1, IMREAD_GRAYSCALE, IMREAD_COLOR, IMREAD_ANYDEPTH, IMREAD_ANYCOLOR, IMREAD_COLOR_BGR, IMREAD_COLOR_RGB,
  IMREAD_IGNORE_ORIENTATION
};
enum ImwriteFlags { IMWRITE_JPEG_OPTIMIZE, IMWRITE_JPEG_QUALITY, IMWRITE_PNG_COMPRESSION, IMWRITE_TIFF_COMPRESSION, IMWRITE_WEBP_QUALITY };
Mat imdecode(InputArray, int), imdecode(InputArray, int, Mat*), imread(const String&, int = IMREAD_COLOR);
bool haveImageReader(const String&), imencode(const String&, InputArray, std::vector<uchar>&, const std::vector<int>& = {}),
    imreadmulti(const String&, std::vector<Mat>&, int = IMREAD_ANYCOLOR), imwrite(const String&, InputArray, const std::vector<int>& = {});
}  // namespace cv
