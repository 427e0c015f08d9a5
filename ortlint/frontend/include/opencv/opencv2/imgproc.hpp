// OpenCV's image processing.
#pragma once
#include "core.hpp"

namespace cv {
// Colour
enum ColorConversionCodes {
  COLOR_BGR2BGRA = 0, COLOR_BGR2GRAY = 6, COLOR_BGR2HLS = 52, COLOR_BGR2HSV = 40, COLOR_BGR2HSV_FULL = 66, COLOR_BGR2Lab = 44,
  COLOR_BGR2Luv = 50, COLOR_BGR2RGB = 4, COLOR_BGR2RGBA = 2, COLOR_BGR2XYZ = 32, COLOR_BGR2YCrCb = 36, COLOR_BGR2YUV = 82,
  COLOR_BGR2YUV_I420 = 128, COLOR_BGR2YUV_YV12 = 132, COLOR_BGR5652BGR = 14, COLOR_BGR5652RGB = 15, COLOR_BGRA2BGR = 1,
  COLOR_BGRA2GRAY = 10, COLOR_BGRA2RGB = 3, COLOR_BGRA2RGBA = 5, COLOR_BayerBG2BGR = 46, COLOR_BayerBG2RGB = 48,
  COLOR_BayerGB2BGR = 47, COLOR_BayerGB2RGB = 49, COLOR_BayerGR2BGR = 49, COLOR_BayerGR2RGB = 47, COLOR_BayerRG2BGR = 48,
  COLOR_BayerRG2RGB = 46, COLOR_GRAY2BGR = 8, COLOR_GRAY2BGRA = 9, COLOR_GRAY2RGB = 8, COLOR_GRAY2RGBA = 9, COLOR_HLS2BGR = 60,
  COLOR_HLS2RGB = 61, COLOR_HSV2BGR = 54, COLOR_HSV2BGR_FULL = 70, COLOR_HSV2RGB = 55, COLOR_Lab2BGR = 56, COLOR_Lab2RGB = 57,
  COLOR_Luv2BGR = 58, COLOR_RGB2BGR = 4, COLOR_RGB2BGRA = 2, COLOR_RGB2GRAY = 7, COLOR_RGB2HLS = 53, COLOR_RGB2HSV = 41,
  COLOR_RGB2Lab = 45, COLOR_RGB2RGBA = 0, COLOR_RGB2XYZ = 33, COLOR_RGB2YCrCb = 37, COLOR_RGB2YUV = 83,
  COLOR_RGB2YUV_I420 = 127, COLOR_RGBA2BGR = 3, COLOR_RGBA2BGRA = 5, COLOR_RGBA2GRAY = 11, COLOR_RGBA2RGB = 1,
  COLOR_XYZ2BGR = 34, COLOR_YCrCb2BGR = 38, COLOR_YCrCb2RGB = 39, COLOR_YUV2BGR = 84, COLOR_YUV2BGRA_NV21 = 97,
  COLOR_YUV2BGR_I420 = 101, COLOR_YUV2BGR_NV12 = 91, COLOR_YUV2BGR_NV21 = 93, COLOR_YUV2BGR_UYVY = 108,
  COLOR_YUV2BGR_YUY2 = 116, COLOR_YUV2BGR_YUYV = 116, COLOR_YUV2BGR_YV12 = 99, COLOR_YUV2RGB = 85, COLOR_YUV2RGBA_NV21 = 96,
  COLOR_YUV2RGB_I420 = 100, COLOR_YUV2RGB_NV12 = 90, COLOR_YUV2RGB_NV21 = 92, COLOR_YUV2RGB_UYVY = 107,
  COLOR_YUV2RGB_YUY2 = 115, COLOR_YUV2RGB_YUYV = 115, COLOR_YUV420p2RGB = 98, COLOR_YUV420sp2BGR = 93, COLOR_YUV420sp2RGB = 92
};
enum ColormapTypes {
  COLORMAP_AUTUMN, COLORMAP_BONE, COLORMAP_CIVIDIS, COLORMAP_COOL, COLORMAP_HOT, COLORMAP_HSV, COLORMAP_INFERNO, COLORMAP_JET,
  COLORMAP_MAGMA, COLORMAP_OCEAN, COLORMAP_PARULA, COLORMAP_PINK, COLORMAP_PLASMA, COLORMAP_RAINBOW, COLORMAP_SPRING,
  COLORMAP_SUMMER, COLORMAP_TURBO, COLORMAP_TWILIGHT, COLORMAP_VIRIDIS, COLORMAP_WINTER
};
enum HistCompMethods { HISTCMP_BHATTACHARYYA, HISTCMP_CHISQR, HISTCMP_CORREL, HISTCMP_INTERSECT };
enum ThresholdTypes { THRESH_BINARY, THRESH_BINARY_INV, THRESH_OTSU, THRESH_TOZERO, THRESH_TOZERO_INV, THRESH_TRIANGLE, THRESH_TRUNC };
enum AdaptiveThresholdTypes { ADAPTIVE_THRESH_GAUSSIAN_C, ADAPTIVE_THRESH_MEAN_C };
void adaptiveThreshold(InputArray, OutputArray, double, int, int, int, double), applyColorMap(InputArray, OutputArray, int),
    applyColorMap(InputArray, OutputArray, InputArray),
    calcHist(const Mat*, int, const int*, InputArray, OutputArray, int, const int*, const float**, bool = true, bool = false),
    calcHist(InputArrayOfArrays, const std::vector<int>&, InputArray, OutputArray, const std::vector<int>&, const std::vector<float>&,
             bool = false),
    cvtColor(InputArray, OutputArray, int, int = 0, AlgorithmHint = ALGO_HINT_DEFAULT), cvtColorTwoPlane(InputArray, InputArray, OutputArray, int),
    equalizeHist(InputArray, OutputArray);
double compareHist(InputArray, InputArray, int), threshold(InputArray, OutputArray, double, double, int);
class CLAHE : public Algorithm {
 public:
  void apply(InputArray, OutputArray), setClipLimit(double), setTilesGridSize(Size);
};
Ptr<CLAHE> createCLAHE(double = 40, Size = Size());

// Geometry
enum InterpolationFlags {
  INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_AREA, INTER_LANCZOS4, INTER_LINEAR_EXACT, INTER_NEAREST_EXACT, INTER_MAX,
  WARP_FILL_OUTLIERS, WARP_INVERSE_MAP = 16
};
Mat getAffineTransform(const Point2f*, const Point2f*), getAffineTransform(InputArray, InputArray),
    getPerspectiveTransform(const Point2f*, const Point2f*, int = 0), getPerspectiveTransform(InputArray, InputArray, int = 0),
    getRotationMatrix2D(Point2f, double, double);
void getRectSubPix(InputArray, Size, Point2f, OutputArray, int = -1), invertAffineTransform(InputArray, OutputArray),
    pyrDown(InputArray, OutputArray, const Size& = Size(), int = 4), pyrUp(InputArray, OutputArray, const Size& = Size(), int = 4),
    remap(InputArray, OutputArray, InputArray, InputArray, int, int = 0, const Scalar& = Scalar()),
    resize(InputArray, OutputArray, Size, double = 0, double = 0, int = 1),
    warpAffine(InputArray, OutputArray, InputArray, Size, int = 1, int = 0, const Scalar& = Scalar()),
    warpPerspective(InputArray, OutputArray, InputArray, Size, int = 1, int = 0, const Scalar& = Scalar());

// Filters
enum MorphShapes { MORPH_CROSS, MORPH_ELLIPSE, MORPH_RECT };
enum MorphTypes { MORPH_BLACKHAT, MORPH_CLOSE, MORPH_DILATE, MORPH_ERODE, MORPH_GRADIENT, MORPH_HITMISS, MORPH_OPEN, MORPH_TOPHAT };
enum TemplateMatchModes { TM_CCOEFF, TM_CCOEFF_NORMED, TM_CCORR, TM_CCORR_NORMED, TM_SQDIFF, TM_SQDIFF_NORMED };
enum DistanceTypes { DIST_C, DIST_HUBER, DIST_L1, DIST_L2 };
enum DistanceTransformMasks { DIST_MASK_3, DIST_MASK_5, DIST_MASK_PRECISE };
Mat getGaussianKernel(int, double, int = CV_64F), getStructuringElement(int, Size, Point = Point());
void accumulate(InputArray, InputOutputArray, InputArray = noArray()),
    accumulateWeighted(InputArray, InputOutputArray, double, InputArray = noArray()),
    cornerHarris(InputArray, OutputArray, int, int, double, int = 4),
    bilateralFilter(InputArray, OutputArray, int, double, double, int = 4), blur(InputArray, OutputArray, Size, Point = Point(), int = 4),
    boxFilter(InputArray, OutputArray, int, Size, Point = Point(), bool = true, int = 4),
    Canny(InputArray, OutputArray, double, double, int = 3, bool = false), createHanningWindow(OutputArray, Size, int),
    dilate(InputArray, OutputArray, InputArray, Point = Point(), int = 1, int = 0, const Scalar& = Scalar()),
    distanceTransform(InputArray, OutputArray, int, int, int = CV_32F),
    erode(InputArray, OutputArray, InputArray, Point = Point(), int = 1, int = 0, const Scalar& = Scalar()),
    filter2D(InputArray, OutputArray, int, InputArray, Point = Point(), double = 0, int = 4),
    GaussianBlur(InputArray, OutputArray, Size, double, double = 0, int = 4), integral(InputArray, OutputArray, int = -1),
    Laplacian(InputArray, OutputArray, int, int = 1, double = 1, double = 0, int = 4),
    matchTemplate(InputArray, InputArray, OutputArray, int, InputArray = noArray()), medianBlur(InputArray, OutputArray, int),
    morphologyEx(InputArray, OutputArray, int, InputArray, Point = Point(), int = 1, int = 0, const Scalar& = Scalar()),
    Scharr(InputArray, OutputArray, int, int, int, double = 1, double = 0, int = 4),
    sepFilter2D(InputArray, OutputArray, int, InputArray, InputArray, Point = Point(), double = 0, int = 4),
    Sobel(InputArray, OutputArray, int, int, int, int = 3, double = 1, double = 0, int = 4), watershed(InputArray, InputOutputArray);

// Shapes
enum ConnectedComponentsTypes { CC_STAT_LEFT, CC_STAT_TOP, CC_STAT_WIDTH, CC_STAT_HEIGHT, CC_STAT_AREA };
enum ContourApproximationModes { CHAIN_APPROX_NONE, CHAIN_APPROX_SIMPLE, CHAIN_APPROX_TC89_KCOS, CHAIN_APPROX_TC89_L1 };
enum HoughModes { HOUGH_GRADIENT, HOUGH_STANDARD };
enum RectanglesIntersectTypes { INTERSECT_NONE, INTERSECT_PARTIAL, INTERSECT_FULL };
enum RetrievalModes { RETR_CCOMP, RETR_EXTERNAL, RETR_LIST, RETR_TREE };
double arcLength(InputArray, bool), matchShapes(InputArray, InputArray, int, double),
    contourArea(InputArray, bool = false), pointPolygonTest(InputArray, Point2f, bool);
Rect boundingRect(InputArray);
int connectedComponents(InputArray, OutputArray, int = 8, int = CV_32S),
    connectedComponentsWithStats(InputArray, OutputArray, OutputArray, OutputArray, int = 8, int = CV_32S),
    floodFill(InputOutputArray, Point, Scalar, Rect* = nullptr, Scalar = Scalar(), Scalar = Scalar(), int = 4),
    floodFill(InputOutputArray, InputOutputArray, Point, Scalar, Rect* = nullptr, Scalar = Scalar(), Scalar = Scalar(), int = 4),
    rotatedRectangleIntersection(const RotatedRect&, const RotatedRect&, OutputArray);
RotatedRect fitEllipse(InputArray), minAreaRect(InputArray);
float intersectConvexConvex(InputArray, InputArray, OutputArray, bool = true);
bool isContourConvex(InputArray);
Moments moments(InputArray, bool = false);
void approxPolyDP(InputArray, OutputArray, double, bool), boxPoints(RotatedRect, OutputArray),
    convexHull(InputArray, OutputArray, bool = false, bool = true), cornerSubPix(InputArray, InputOutputArray, Size, Size, TermCriteria),
    findContours(InputArray, OutputArrayOfArrays, int, int, Point = Point()),
    findContours(InputArray, OutputArrayOfArrays, OutputArray, int, int, Point = Point()),
    fitLine(InputArray, OutputArray, int, double, double, double),
    goodFeaturesToTrack(InputArray, OutputArray, int, double, double, InputArray = noArray(), int = 3, bool = false, double = 0),
    HoughCircles(InputArray, OutputArray, int, double, double, double = 100, double = 100, int = 0, int = 0),
    HoughLines(InputArray, OutputArray, double, double, int, double = 0, double = 0),
    HoughLinesP(InputArray, OutputArray, double, double, int, double = 0, double = 0), minEnclosingCircle(InputArray, Point2f&, float&);

// Drawing
enum HersheyFonts {
  FONT_HERSHEY_COMPLEX, FONT_HERSHEY_COMPLEX_SMALL, FONT_HERSHEY_DUPLEX, FONT_HERSHEY_PLAIN, FONT_HERSHEY_SCRIPT_COMPLEX,
  FONT_HERSHEY_SCRIPT_SIMPLEX, FONT_HERSHEY_SIMPLEX, FONT_HERSHEY_TRIPLEX, FONT_ITALIC
};
enum LineTypes { FILLED = -1, LINE_4 = 4, LINE_8 = 8, LINE_AA = 16 };
enum MarkerTypes { MARKER_CROSS, MARKER_DIAMOND, MARKER_SQUARE, MARKER_STAR, MARKER_TILTED_CROSS };
Size getTextSize(const String&, int, double, int, int*);
void arrowedLine(InputOutputArray, Point, Point, const Scalar&, int = 1, int = 8, int = 0, double = 0),
    circle(InputOutputArray, Point, int, const Scalar&, int = 1, int = 8, int = 0),
    drawContours(InputOutputArray, InputArrayOfArrays, int, const Scalar&, int = 1, int = 8, InputArray = noArray(), int = INT_MAX,
                 Point = Point()),
    drawMarker(InputOutputArray, Point, const Scalar&, int = 0, int = 20, int = 1, int = 8),
    ellipse(InputOutputArray, const RotatedRect&, const Scalar&, int = 1, int = 8),
    ellipse(InputOutputArray, Point, Size, double, double, double, const Scalar&, int = 1, int = 8, int = 0),
    ellipse2Poly(Point, Size, int, int, int, int, std::vector<Point>&),
    fillConvexPoly(InputOutputArray, const Point*, int, const Scalar&, int = 8, int = 0),
    fillConvexPoly(InputOutputArray, InputArray, const Scalar&, int = 8, int = 0),
    fillPoly(InputOutputArray, const Point**, const int*, int, const Scalar&, int = 8, int = 0, Point = Point()),
    fillPoly(InputOutputArray, InputArrayOfArrays, const Scalar&, int = 8, int = 0, Point = Point()),
    line(InputOutputArray, Point, Point, const Scalar&, int = 1, int = 8, int = 0),
    polylines(InputOutputArray, const Point* const*, const int*, int, bool, const Scalar&, int = 1, int = 8, int = 0),
    polylines(InputOutputArray, InputArrayOfArrays, bool, const Scalar&, int = 1, int = 8, int = 0),
    putText(InputOutputArray, const String&, Point, int, double, Scalar, int = 1, int = 8, bool = false),
    rectangle(InputOutputArray, Point, Point, const Scalar&, int = 1, int = 8, int = 0),
    rectangle(InputOutputArray, Rect, const Scalar&, int = 1, int = 8, int = 0);
}  // namespace cv
