// The usual steps before and after a model.
#include <opencv2/opencv.hpp>

using namespace cv;
using namespace std;

Mat prepare(const Mat& image, vector<float>& tensor) {
  Mat resized, planes[3], unset = {};
  resize(image(Rect(0, 0, 8, 8) & Rect({}, image.size())), resized, {4, 4}, 0, 0, INTER_AREA);
  resized.convertTo(resized, CV_32FC3, 1 / 255.0);
  resized = (resized - Scalar(0.5, 0.5, 0.5)) / 0.25 + 1;
  resized -= Scalar::all(1);
  divide(resized, Scalar{1, 2, 3}, resized);
  vector<Mat> views;
  for (size_t plane = 0; plane < 3; ++plane) views.emplace_back(4, 4, CV_32FC1, &tensor[plane * 16]);
  split(resized, views), split(resized, planes), merge(planes, 3, resized), merge(vector<Mat>{unset, unset}, resized);
  resized.forEach<Vec3f>([&](Vec3f& pixel, const int*) { pixel = pixel * 2 - Vec3f(1, 1.0, 1.f); });
  tensor.assign(resized.begin<float>(), resized.end<float>());
  tensor.assign((float*)resized.datastart, (float*)resized.dataend);
  tensor = resized.reshape(1, 1);
  Mat affine = (Mat_<double>(2, 3) << 1, 0, 0, 0, 1.5, 0), inverse = affine.t() * affine.inv();
  warpAffine(image, resized, Matx23f(1, 0, 0, 0, 1, 0), Size(4, 4));
  auto type = CV_8UC3;
  type = image.depth();
  return dnn::blobFromImage(resized, 1.0, Size(), Scalar(), true);
}

vector<Rect> finish(float* output, const vector<int>& shape, Mat& canvas) {
  Mat scores = Mat(shape, CV_32F, output).reshape(0, {4, 4}).t(), mask = scores > 0.5;
  Mat_<float> typed(4, 4, output), zeros = Mat_<float>::zeros(4, 4), sum = typed + zeros;
  exp(-scores, scores);
  scores = 1.0 / (1.0 + scores.mul(scores));
  scores.row(0) = max(scores.row(1), 0) * typed(0, 1) * typed[1][0];
  scores.setTo(0, ~mask & (scores != 1));
  double best;
  Point where;
  minMaxLoc(scores.colRange(1, scores.size[1]), 0, &best, 0, &where);
  sort(typed.begin(), typed.end());
  best = *max_element(scores.begin<float>(), scores.end<float>()) + max(scores.at<float>(where), *scores.ptr<float>(0, 0));

  vector<vector<Point>> contours;
  findContours(mask, contours, RETR_LIST, CHAIN_APPROX_SIMPLE);
  Point2f corners[4];
  minAreaRect(contours[0]).points(corners);
  vector<Rect> boxes{boundingRect(contours[0]), Rect2f(corners[0], corners[1] * 0.5f)};
  vector<int> kept;
  dnn::NMSBoxes(boxes, {1, 2}, 0.5, 0.5, kept);
  rectangle(canvas, boxes[0], {0, 255, 0}, FILLED);
  putText(canvas, cv::format("%f", norm(corners[0] - corners[1])), boxes[0].tl() + Point(0, 1), FONT_HERSHEY_PLAIN, 1, CV_RGB(0, 0, 0));
  canvas.at<Vec3b>(0, 0) = {1, 2, saturate_cast<uchar>(best)};
  CV_Assert(canvas.size() == Size(4, 4) && canvas.step[0] == canvas.step);
  cout << canvas << canvas.size << canvas.size() << boxes[0] << mean(canvas) << endl;
  return boxes;
}
