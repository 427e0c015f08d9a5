// OpenCV's macros, small value types and geometry.
#pragma once
#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iomanip>
#include <limits>
#include <memory>
#include <mutex>
#include <ostream>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#define CV_VERSION "4.10.0"
#define CV_VERSION_MAJOR 4
#define CV_VERSION_MINOR 10
#define CV_VERSION_REVISION 0
#define CV_MAJOR_VERSION CV_VERSION_MAJOR
#define CV_MINOR_VERSION CV_VERSION_MINOR
#define CV_SUBMINOR_VERSION CV_VERSION_REVISION

#define CV_EXPORTS
#define CV_EXPORTS_W
#define CV_IN_OUT
#define CV_OUT
#define CV_WRAP
#define CV_OVERRIDE override
#define CV_UNUSED(value) (void)(value)
#define CV_Func __func__
#define CV_Error(status, text) ::cv::error(status, text, __func__, __FILE__, __LINE__)
#define CV_Error_(status, arguments) CV_Error(status, ::cv::format arguments)
#define CV_Assert(test) ((test) ? (void)0 : CV_Error(::cv::Error::StsAssert, #test))
#define CV_DbgAssert CV_Assert
#define CV_CheckEQ(left, right, text) CV_Assert((left) == (right))
#define CV_CheckTypeEQ CV_CheckEQ
#define CV_PI 3.141592653589793
#define CV_2PI (2 * CV_PI)
#define CV_RGB(red, green, blue) cv::Scalar(blue, green, red)
#ifndef MAX
#define MAX(x, y) ((y) > (x) ? (y) : (x))
#endif
#ifndef MIN
#define MIN(x, y) ((y) < (x) ? (y) : (x))
#endif

#define CV_CN_MAX 512
#define CV_CN_SHIFT 3
#define CV_MAT_DEPTH_MASK 7
#define CV_MAT_DEPTH(type) ((type) % 8)
#define CV_MAT_CN(type) ((type) / 8 + 1)
#define CV_MAKETYPE(depth, channels) (CV_MAT_DEPTH(depth) + 8 * (channels) - 8)
#define CV_MAKE_TYPE CV_MAKETYPE
#define CV_ELEM_SIZE1(type) ("\1\1\2\2\4\4\10\2"[CV_MAT_DEPTH(type)])
#define CV_ELEM_SIZE(type) (CV_MAT_CN(type) * CV_ELEM_SIZE1(type))
#define CV_8U 0
#define CV_8UC(channels) CV_MAKETYPE(0, channels)
#define CV_8S 1
#define CV_8SC(channels) CV_MAKETYPE(1, channels)
#define CV_16U 2
#define CV_16UC(channels) CV_MAKETYPE(2, channels)
#define CV_16S 3
#define CV_16SC(channels) CV_MAKETYPE(3, channels)
#define CV_32S 4
#define CV_32SC(channels) CV_MAKETYPE(4, channels)
#define CV_32F 5
#define CV_32FC(channels) CV_MAKETYPE(5, channels)
#define CV_64F 6
#define CV_64FC(channels) CV_MAKETYPE(6, channels)
// The depths that OpenCV 5 adds
#define CV_16BF 8
#define CV_16BFC1 8
#define CV_Bool 9
#define CV_BoolC1 9
#define CV_64U 10
#define CV_64UC1 10
#define CV_64S 11
#define CV_64SC1 11
#define CV_32U 12
#define CV_32UC1 12

#define CV_16F 7
#define CV_16FC(channels) CV_MAKETYPE(7, channels)
#define CV_8UC1 0
#define CV_8UC2 8
#define CV_8UC3 16
#define CV_8UC4 24
#define CV_8SC1 1
#define CV_8SC2 9
#define CV_8SC3 17
#define CV_8SC4 25
#define CV_16UC1 2
#define CV_16UC2 10
#define CV_16UC3 18
#define CV_16UC4 26
#define CV_16SC1 3
#define CV_16SC2 11
#define CV_16SC3 19
#define CV_16SC4 27
#define CV_32SC1 4
#define CV_32SC2 12
#define CV_32SC3 20
#define CV_32SC4 28
#define CV_32FC1 5
#define CV_32FC2 13
#define CV_32FC3 21
#define CV_32FC4 29
#define CV_64FC1 6
#define CV_64FC2 14
#define CV_64FC3 22
#define CV_64FC4 30
#define CV_16FC1 7
#define CV_16FC2 15
#define CV_16FC3 23
#define CV_16FC4 31

typedef int64_t int64;
typedef signed char schar;
typedef unsigned char uchar;
typedef unsigned uint;
typedef uint64_t uint64;
typedef unsigned short ushort;
int cvCeil(double), cvFloor(double), cvIsInf(double), cvIsNaN(double), cvRound(double);

namespace cv {
using std::abs;
using std::exp;
using std::log;
using std::max;
using std::min;
using std::pow;
using std::sqrt;
using std::swap;
typedef std::string String;

template <class T> struct Ptr : std::shared_ptr<T> {
  using std::shared_ptr<T>::shared_ptr;
  Ptr() = default;
  Ptr(const std::shared_ptr<T>&);
  bool empty() const;
  void release();
  operator T*() const;
  template <class U> Ptr<U> dynamicCast() const;
};
template <class T, class... Arguments> Ptr<T> makePtr(const Arguments&...);

template <class To, class From> To saturate_cast(From);
struct float16_t {
  float16_t();
  explicit float16_t(float);
  operator float() const;
};
typedef float16_t hfloat;
template <class T> struct DataType {
  typedef T channel_type, value_type, work_type;
  enum { channels = 1, depth, type };
};
template <class T> struct DataDepth { enum { value }; };

template <class T> struct MatxCommaInitializer {
  template <class U> MatxCommaInitializer operator,(U);
  operator T() const;
};

template <class T, int Rows, int Columns> struct Matx {
  typedef T value_type;
  enum { rows = Rows, cols = Columns, channels = Rows * Columns };
  Matx();
  Matx(T);
  template <class... Rest> Matx(T, T, Rest...);
  Matx(std::initializer_list<T>);
  explicit Matx(const T*);
  static Matx all(T), eye(), ones(), zeros();
  T dot(const Matx&) const;
  Matx<T, Columns, Rows> inv(int = 0) const, t() const;
  Matx mul(const Matx&) const;
  T &operator()(int), &operator()(int, int);
  const T &operator()(int) const, &operator()(int, int) const;
  template <class U> operator Matx<U, Rows, Columns>() const;
  template <class U> MatxCommaInitializer<Matx> operator<<(U);
  T val[Rows * Columns];
};

template <class T, int Size> struct Vec : Matx<T, Size, 1> {
  using Matx<T, Size, 1>::Matx;
  Vec();
  Vec(const Matx<T, Size, 1>&);
  static Vec all(T);
  Vec cross(const Vec&) const, mul(const Vec&) const;
  T& operator[](int);
  const T& operator[](int) const;
  template <class U> operator Vec<U, Size>() const;
};

template <class T> struct Scalar_ : Vec<T, 4> {
  Scalar_();
  Scalar_(T);
  Scalar_(T, T, T = 0, T = 0);
  template <class U, int Size> Scalar_(const Vec<U, Size>&);
  static Scalar_ all(T);
  Scalar_ mul(const Scalar_&, double = 1) const;
};

template <class T> struct Size_;
template <class T> struct Rect_;
template <class T> struct Point_ {
  typedef T value_type;
  Point_();
  Point_(T, T);
  Point_(const Size_<T>&);
  Point_(const Vec<T, 2>&);
  double cross(const Point_&) const, ddot(const Point_&) const;
  T dot(const Point_&) const;
  bool inside(const Rect_<T>&) const;
  template <class U> operator Point_<U>() const;
  operator Vec<T, 2>() const;
  T x, y;
};

template <class T> struct Point3_ {
  typedef T value_type;
  Point3_();
  Point3_(T, T, T);
  explicit Point3_(const Point_<T>&);
  Point3_(const Vec<T, 3>&);
  Point3_ cross(const Point3_&) const;
  T dot(const Point3_&) const;
  template <class U> operator Point3_<U>() const;
  operator Vec<T, 3>() const;
  T x, y, z;
};

template <class T> struct Size_ {
  typedef T value_type;
  Size_();
  Size_(T, T);
  Size_(const Point_<T>&);
  T area() const;
  double aspectRatio() const;
  bool empty() const;
  template <class U> operator Size_<U>() const;
  T width, height;
};

template <class T> struct Rect_ {
  typedef T value_type;
  Rect_();
  Rect_(T, T, T, T);
  Rect_(const Point_<T>&, const Point_<T>&);
  Rect_(const Point_<T>&, const Size_<T>&);
  T area() const;
  Point_<T> br() const, tl() const;
  bool contains(const Point_<T>&) const, empty() const;
  Size_<T> size() const;
  template <class U> operator Rect_<U>() const;
  T x, y, width, height;
};

#define ORTLINT_ARITHMETIC(parameters, ...) \
  template <parameters> __VA_ARGS__ operator+(const __VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__ operator-(const __VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__ operator-(const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__ operator*(const __VA_ARGS__&, double); \
  template <parameters> __VA_ARGS__ operator*(double, const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__ operator/(const __VA_ARGS__&, double); \
  template <parameters> __VA_ARGS__& operator+=(__VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__& operator-=(__VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> __VA_ARGS__& operator*=(__VA_ARGS__&, double); \
  template <parameters> __VA_ARGS__& operator/=(__VA_ARGS__&, double); \
  template <parameters> bool operator==(const __VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> bool operator!=(const __VA_ARGS__&, const __VA_ARGS__&); \
  template <parameters> double norm(const __VA_ARGS__&); \
  template <parameters> std::ostream& operator<<(std::ostream&, const __VA_ARGS__&)
#define ORTLINT_MATX_PARAMETERS class T, int Rows, int Columns
#define ORTLINT_VEC_PARAMETERS class T, int Size
ORTLINT_ARITHMETIC(ORTLINT_MATX_PARAMETERS, Matx<T, Rows, Columns>);
ORTLINT_ARITHMETIC(ORTLINT_VEC_PARAMETERS, Vec<T, Size>);
ORTLINT_ARITHMETIC(class T, Point_<T>);
ORTLINT_ARITHMETIC(class T, Point3_<T>);
ORTLINT_ARITHMETIC(class T, Scalar_<T>);
ORTLINT_ARITHMETIC(class T, Size_<T>);
template <class T, int Rows, int Inner, int Columns>
Matx<T, Rows, Columns> operator*(const Matx<T, Rows, Inner>&, const Matx<T, Inner, Columns>&);
template <class T, int Rows, int Size> Vec<T, Rows> operator*(const Matx<T, Rows, Size>&, const Vec<T, Size>&);
template <class T, int Size> Vec<T, Size> normalize(const Vec<T, Size>&);
template <class T> Scalar_<T> operator/(const Scalar_<T>&, const Scalar_<T>&);
template <class T> Scalar_<T> operator/(T, const Scalar_<T>&);

#define ORTLINT_RECT_OPERATOR(symbol, Other) \
  template <class T> Rect_<T> operator symbol(const Rect_<T>&, const Other<T>&); \
  template <class T> Rect_<T>& operator symbol##=(Rect_<T>&, const Other<T>&);
ORTLINT_RECT_OPERATOR(&, Rect_) ORTLINT_RECT_OPERATOR(|, Rect_)
ORTLINT_RECT_OPERATOR(+, Point_) ORTLINT_RECT_OPERATOR(-, Point_)
ORTLINT_RECT_OPERATOR(+, Size_) ORTLINT_RECT_OPERATOR(-, Size_)
template <class T> bool operator==(const Rect_<T>&, const Rect_<T>&);
template <class T> bool operator!=(const Rect_<T>&, const Rect_<T>&);
template <class T> std::ostream& operator<<(std::ostream&, const Rect_<T>&);

#define ORTLINT_VECTORS(letter, T) \
  typedef Vec<T, 2> Vec2##letter; typedef Vec<T, 3> Vec3##letter; typedef Vec<T, 4> Vec4##letter; typedef Vec<T, 6> Vec6##letter;
ORTLINT_VECTORS(b, uchar) ORTLINT_VECTORS(s, short) ORTLINT_VECTORS(w, ushort)
#define ORTLINT_SHAPES(letter, T) \
  ORTLINT_VECTORS(letter, T) typedef Point_<T> Point2##letter; typedef Point3_<T> Point3##letter; \
  typedef Rect_<T> Rect2##letter; typedef Size_<T> Size2##letter;
ORTLINT_SHAPES(i, int) ORTLINT_SHAPES(f, float) ORTLINT_SHAPES(d, double)
#define ORTLINT_MATX(rows, columns) \
  typedef Matx<float, rows, columns> Matx##rows##columns##f; typedef Matx<double, rows, columns> Matx##rows##columns##d;
ORTLINT_MATX(1, 3) ORTLINT_MATX(1, 4) ORTLINT_MATX(2, 1) ORTLINT_MATX(2, 2) ORTLINT_MATX(2, 3) ORTLINT_MATX(3, 1)
ORTLINT_MATX(3, 3) ORTLINT_MATX(3, 4) ORTLINT_MATX(4, 1) ORTLINT_MATX(4, 4) ORTLINT_MATX(6, 6)
typedef Point_<int64> Point2l;
typedef Size_<int64> Size2l;
typedef Point2i Point;
typedef Rect2i Rect;
typedef Scalar_<double> Scalar;
typedef Size2i Size;

struct Range {
  Range();
  Range(int, int);
  static Range all();
  bool empty() const;
  int size() const;
  int start, end;
};

struct RotatedRect {
  RotatedRect();
  RotatedRect(const Point2f&, const Size2f&, float);
  RotatedRect(const Point2f&, const Point2f&, const Point2f&);
  Rect boundingRect() const;
  Rect2f boundingRect2f() const;
  void points(Point2f*) const, points(std::vector<Point2f>&) const;
  Point2f center;
  Size2f size;
  float angle;
};

struct KeyPoint {
  KeyPoint();
  KeyPoint(Point2f, float, float = -1, float = 0, int = 0, int = -1);
  KeyPoint(float, float, float, float = -1, float = 0, int = 0, int = -1);
  static void convert(const std::vector<KeyPoint>&, std::vector<Point2f>&), convert(const std::vector<Point2f>&, std::vector<KeyPoint>&);
  Point2f pt;
  float angle, response, size;
  int class_id, octave;
};

struct DMatch {
  DMatch();
  DMatch(int, int, float);
  DMatch(int, int, int, float);
  bool operator<(const DMatch&) const;
  int imgIdx, queryIdx, trainIdx;
  float distance;
};

struct TermCriteria {
  enum Type { COUNT = 1, MAX_ITER = 1, EPS };
  TermCriteria();
  TermCriteria(int, int, double);
  int maxCount, type;
  double epsilon;
};

struct Moments { double m00, m01, m02, m03, m10, m11, m12, m20, m21, m30, mu02, mu11, mu20; };
}  // namespace cv
