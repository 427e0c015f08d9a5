// Motion and tracking.
#pragma once
#include "imgproc.hpp"

namespace cv {
class KalmanFilter {
 public:
  KalmanFilter();
  KalmanFilter(int, int, int = 0, int = CV_32F);
  void init(int, int, int = 0, int = CV_32F);
  const Mat &correct(const Mat&), &predict(const Mat& = Mat());
  Mat controlMatrix, errorCovPost, errorCovPre, gain, measurementMatrix, measurementNoiseCov, processNoiseCov, statePost, statePre,
      transitionMatrix;
};
void calcOpticalFlowFarneback(InputArray, InputArray, InputOutputArray, double, int, int, int, int, double, int),
    calcOpticalFlowPyrLK(InputArray, InputArray, InputArray, InputOutputArray, OutputArray, OutputArray, Size = Size(), int = 3,
                         TermCriteria = TermCriteria(), int = 0, double = 0);
}  // namespace cv
