// Classical object detection.
#pragma once
#include "core.hpp"

namespace cv {
enum { CASCADE_SCALE_IMAGE = 2 };
class CascadeClassifier {
 public:
  CascadeClassifier();
  CascadeClassifier(const String&);
  bool empty() const, load(const String&);
  void detectMultiScale(InputArray, std::vector<Rect>&, double = 1, int = 3, int = 0, Size = Size(), Size = Size());
};
}  // namespace cv
