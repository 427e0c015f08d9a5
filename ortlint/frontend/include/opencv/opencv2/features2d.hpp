// Key points and matching.
#pragma once
#include "core.hpp"

namespace cv {
class Feature2D : public Algorithm {
 public:
  virtual void compute(InputArray, std::vector<KeyPoint>&, OutputArray), detect(InputArray, std::vector<KeyPoint>&, InputArray = noArray()),
      detectAndCompute(InputArray, InputArray, std::vector<KeyPoint>&, OutputArray, bool = false);
};
typedef Feature2D DescriptorExtractor, FeatureDetector;
struct ORB : Feature2D {
  enum ScoreType { HARRIS_SCORE, FAST_SCORE };
  static Ptr<ORB> create(int = 500, ...);
};
struct SIFT : Feature2D { static Ptr<SIFT> create(int = 0, ...); };

class DescriptorMatcher : public Algorithm {
 public:
  enum MatcherType { BRUTEFORCE, BRUTEFORCE_HAMMING, FLANNBASED };
  static Ptr<DescriptorMatcher> create(const String&), create(MatcherType);
  void knnMatch(InputArray, InputArray, std::vector<std::vector<DMatch>>&, int, InputArray = noArray(), bool = false) const,
      match(InputArray, InputArray, std::vector<DMatch>&, InputArray = noArray()) const;
};
struct BFMatcher : DescriptorMatcher {
  BFMatcher(int = NORM_L2, bool = false);
  static Ptr<BFMatcher> create(int = NORM_L2, bool = false);
};
struct FlannBasedMatcher : DescriptorMatcher {};

enum class DrawMatchesFlags { DEFAULT, DRAW_OVER_OUTIMG, NOT_DRAW_SINGLE_POINTS, DRAW_RICH_KEYPOINTS };
void drawKeypoints(InputArray, const std::vector<KeyPoint>&, InputOutputArray, const Scalar& = Scalar(), DrawMatchesFlags = {}),
    drawMatches(InputArray, const std::vector<KeyPoint>&, InputArray, const std::vector<KeyPoint>&, const std::vector<DMatch>&,
                InputOutputArray, const Scalar& = Scalar(), const Scalar& = Scalar(), const std::vector<char>& = {}, DrawMatchesFlags = {}),
    FAST(InputArray, std::vector<KeyPoint>&, int, bool = true);
}  // namespace cv
