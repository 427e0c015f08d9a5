// Reading and writing video.
#pragma once
#include "core.hpp"

namespace cv {
enum VideoCaptureAPIs { CAP_ANY, CAP_AVFOUNDATION, CAP_DSHOW, CAP_FFMPEG, CAP_GSTREAMER, CAP_IMAGES, CAP_MSMF, CAP_V4L, CAP_V4L2 };
enum VideoCaptureProperties {
  CAP_PROP_AUTOFOCUS, CAP_PROP_AUTO_EXPOSURE, CAP_PROP_BRIGHTNESS, CAP_PROP_BUFFERSIZE, CAP_PROP_CONTRAST, CAP_PROP_CONVERT_RGB,
  CAP_PROP_EXPOSURE, CAP_PROP_FORMAT, CAP_PROP_FOURCC, CAP_PROP_FPS, CAP_PROP_FRAME_COUNT, CAP_PROP_FRAME_HEIGHT,
  CAP_PROP_FRAME_WIDTH, CAP_PROP_GAIN, CAP_PROP_POS_AVI_RATIO, CAP_PROP_POS_FRAMES, CAP_PROP_POS_MSEC
};

class VideoCapture {
 public:
  VideoCapture();
  explicit VideoCapture(const String&, int = CAP_ANY, const std::vector<int>& = {});
  explicit VideoCapture(int, int = CAP_ANY, const std::vector<int>& = {});
  virtual ~VideoCapture();
  bool grab(), isOpened() const, open(const String&, int = CAP_ANY), open(int, int = CAP_ANY), read(OutputArray),
      retrieve(OutputArray, int = 0), set(int, double);
  double get(int) const;
  String getBackendName() const;
  void release();
  VideoCapture &operator>>(Mat&), &operator>>(UMat&);
};

class VideoWriter {
 public:
  VideoWriter();
  VideoWriter(const String&, int, double, Size, bool = true);
  VideoWriter(const String&, int, int, double, Size, bool = true);
  virtual ~VideoWriter();
  static int fourcc(char, char, char, char);
  bool isOpened() const, open(const String&, int, double, Size, bool = true), open(const String&, int, int, double, Size, bool = true),
      set(int, double);
  void release(), write(InputArray);
  VideoWriter& operator<<(const Mat&);
};
}  // namespace cv
