// OpenCV's own inference, and the helpers that ONNX Runtime programs borrow from it.
#pragma once
#include <iostream>
#include <map>

#include "core.hpp"

namespace cv {
namespace dnn {
enum Backend { DNN_BACKEND_CUDA, DNN_BACKEND_DEFAULT, DNN_BACKEND_INFERENCE_ENGINE, DNN_BACKEND_OPENCV };
enum Target { DNN_TARGET_CPU, DNN_TARGET_CUDA, DNN_TARGET_CUDA_FP16, DNN_TARGET_OPENCL, DNN_TARGET_OPENCL_FP16 };
typedef std::vector<int> MatShape;

Mat blobFromImage(InputArray, double = 1, const Size& = Size(), const Scalar& = Scalar(), bool = false, bool = false, int = CV_32F),
    blobFromImages(InputArrayOfArrays, double = 1, Size = Size(), const Scalar& = Scalar(), bool = false, bool = false, int = CV_32F);
void blobFromImage(InputArray, OutputArray, double = 1, const Size& = Size(), const Scalar& = Scalar(), bool = false, bool = false,
                   int = CV_32F),
    blobFromImages(InputArrayOfArrays, OutputArray, double = 1, Size = Size(), const Scalar& = Scalar(), bool = false, bool = false,
                   int = CV_32F),
    imagesFromBlob(const Mat&, OutputArrayOfArrays);

// OpenCV 5 moves `DataLayout` to `cv`.
using cv::DataLayout;
constexpr DataLayout DNN_LAYOUT_NCHW = DATA_LAYOUT_NCHW, DNN_LAYOUT_NHWC = DATA_LAYOUT_NHWC;
enum ImagePaddingMode { DNN_PMODE_NULL, DNN_PMODE_CROP_CENTER, DNN_PMODE_LETTERBOX };
struct Image2BlobParams {
  Image2BlobParams();
  Image2BlobParams(const Scalar&, const Size& = Size(), const Scalar& = Scalar(), bool = false, int = CV_32F,
                   DataLayout = DNN_LAYOUT_NCHW, ImagePaddingMode = DNN_PMODE_NULL, Scalar = Scalar());
  Rect blobRectToImageRect(const Rect&, const Size&);
  void blobRectsToImageRects(const std::vector<Rect>&, std::vector<Rect>&, const Size&);
  Scalar borderValue, mean, scalefactor;
  Size size;
  bool swapRB;
  int ddepth;
  DataLayout datalayout;
  ImagePaddingMode paddingmode;
};
Mat blobFromImageWithParams(InputArray, const Image2BlobParams& = Image2BlobParams()),
    blobFromImagesWithParams(InputArrayOfArrays, const Image2BlobParams& = Image2BlobParams());
void blobFromImageWithParams(InputArray, OutputArray, const Image2BlobParams& = Image2BlobParams()),
    blobFromImagesWithParams(InputArrayOfArrays, OutputArray, const Image2BlobParams& = Image2BlobParams());

template <class Box>
void NMSBoxes(const std::vector<Box>&, const std::vector<float>&, float, float, std::vector<int>&, float = 1, int = 0);
template <class Box>
void NMSBoxesBatched(const std::vector<Box>&, const std::vector<float>&, const std::vector<int>&, float, float, std::vector<int>&,
                     float = 1, int = 0);

class Net {
 public:
  bool empty() const;
  Mat forward(const String& = String());
  void enableWinograd(bool), forward(OutputArrayOfArrays, const String& = String()),
      forward(OutputArrayOfArrays, const std::vector<String>&),
      setInput(InputArray, const String& = "", double = 1, const Scalar& = Scalar()), setPreferableBackend(int), setPreferableTarget(int);
  std::vector<String> getLayerNames() const, getUnconnectedOutLayersNames() const;
  int64 getPerfProfile(std::vector<double>&);
  std::vector<int> getUnconnectedOutLayers() const;
};
Net readNet(const String&, const String& = "", const String& = ""), readNetFromCaffe(const String&, const String& = ""),
    readNetFromDarknet(const String&, const String& = ""), readNetFromONNX(const char*, size_t), readNetFromONNX(const String&),
    readNetFromONNX(const std::vector<uchar>&), readNetFromTensorflow(const String&, const String& = "");
}  // namespace dnn
}  // namespace cv
