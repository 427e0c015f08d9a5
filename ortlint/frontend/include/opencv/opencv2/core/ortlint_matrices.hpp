// OpenCV's matrices, and the proxies through which functions take them.
#pragma once
#include "ortlint_types.hpp"

namespace cv {
class _OutputArray;
class Mat;
class MatExpr;
class UMat;
struct UMatData;
template <class T> class Mat_;
namespace cuda {
class GpuMat;
class Stream;
}  // namespace cuda

enum AccessFlag { ACCESS_READ = 1 << 24, ACCESS_WRITE = 2 << 24, ACCESS_RW = 3 << 24 };

#define ORTLINT_PROXY_OF(Proxy, qualifier) \
  Proxy(qualifier Mat&); \
  Proxy(qualifier UMat&); \
  Proxy(qualifier cuda::GpuMat&); \
  Proxy(qualifier std::vector<Mat>&); \
  template <class T> Proxy(qualifier Mat_<T>&); \
  template <class T> Proxy(qualifier std::vector<T>&); \
  template <class T, size_t Count> Proxy(qualifier std::array<T, Count>&); \
  template <class T, int Rows, int Columns> Proxy(qualifier Matx<T, Rows, Columns>&); \
  template <class T> Proxy(qualifier T*, int)

class _InputArray {
 public:
  _InputArray();
  _InputArray(const double&);
  _InputArray(const MatExpr&);
  ORTLINT_PROXY_OF(_InputArray, const);
  Mat getMat(int = -1) const;
  void getMatVector(std::vector<Mat>&) const;
  UMat getUMat(int = -1) const;
  int channels(int = -1) const, cols(int = -1) const, depth(int = -1) const, dims(int = -1) const, kind() const,
      rows(int = -1) const, type(int = -1) const;
  bool empty() const, isContinuous(int = -1) const, isMat() const, isMatVector() const, isUMat() const;
  Size size(int = -1) const;
  size_t total(int = -1) const;
  void copyTo(const _OutputArray&) const;
};

class _OutputArray : public _InputArray {
 public:
  _OutputArray();
  ORTLINT_PROXY_OF(_OutputArray, );
  ORTLINT_PROXY_OF(_OutputArray, const);
  void assign(const Mat&) const, create(int, const int*, int) const, create(int, int, int) const, create(Size, int) const,
      release() const, setTo(const _InputArray&) const;
  Mat& getMatRef(int = -1) const;
  bool needed() const;
};

class _InputOutputArray : public _OutputArray {
 public:
  _InputOutputArray();
  ORTLINT_PROXY_OF(_InputOutputArray, );
  ORTLINT_PROXY_OF(_InputOutputArray, const);
};

typedef const _InputArray &InputArray, &InputArrayOfArrays;
typedef const _OutputArray &OutputArray, &OutputArrayOfArrays;
typedef const _InputOutputArray &InputOutputArray, &InputOutputArrayOfArrays;
InputOutputArray noArray();

struct MatSize {
  int dims() const;
  Size operator()() const;
  int& operator[](int);
  const int& operator[](int) const;
  operator const int*() const;
  bool operator==(const MatSize&) const, operator!=(const MatSize&) const;
  int* p;
};

// A class in OpenCV 5. Here it is the type of OpenCV 4's `dnn::MatShape`, so that the unqualified name is unambiguous.
typedef std::vector<int> MatShape;
enum DataLayout { DATA_LAYOUT_UNKNOWN, DATA_LAYOUT_ND, DATA_LAYOUT_NCHW, DATA_LAYOUT_NHWC = 4 };
enum AlgorithmHint { ALGO_HINT_DEFAULT, ALGO_HINT_ACCURATE, ALGO_HINT_APPROX };

struct MatStep {
  size_t& operator[](int);
  const size_t& operator[](int) const;
  operator size_t() const;
  MatStep& operator=(size_t);
  size_t *p, buf[2];
};

template <class T> class MatConstIterator_ {
 public:
  typedef std::ptrdiff_t difference_type;
  typedef std::random_access_iterator_tag iterator_category;
  typedef const T *pointer, &reference;
  typedef T value_type;
  const T &operator*() const, &operator[](difference_type) const;
  MatConstIterator_ &operator++(), &operator--(), &operator+=(difference_type), &operator-=(difference_type),
      operator++(int), operator--(int), operator+(difference_type) const, operator-(difference_type) const;
  difference_type operator-(const MatConstIterator_&) const;
  bool operator==(const MatConstIterator_&) const, operator!=(const MatConstIterator_&) const,
      operator<(const MatConstIterator_&) const, operator>(const MatConstIterator_&) const,
      operator<=(const MatConstIterator_&) const, operator>=(const MatConstIterator_&) const;
  Point pos() const;
};

template <class T> class MatIterator_ : public MatConstIterator_<T> {
 public:
  typedef T *pointer, &reference;
  using MatConstIterator_<T>::operator-;
  T &operator*() const, &operator[](std::ptrdiff_t) const;
  MatIterator_ &operator++(), &operator--(), &operator+=(std::ptrdiff_t), &operator-=(std::ptrdiff_t),
      operator++(int), operator--(int), operator+(std::ptrdiff_t) const, operator-(std::ptrdiff_t) const;
};

template <class T> class MatCommaInitializer_ {
 public:
  template <class U> MatCommaInitializer_& operator,(U);
  operator Mat_<T>() const;
};

// The members that Mat, UMat and GpuMat have in common.
#define ORTLINT_MATRIX(Matrix) \
  Matrix(); \
  Matrix(const Matrix&); \
  Matrix(Matrix&&); \
  Matrix(int, int, int); \
  Matrix(int, int, int, const Scalar&); \
  Matrix(Size, int); \
  Matrix(Size, int, const Scalar&); \
  Matrix(const Matrix&, const Range&, const Range& = Range::all()); \
  Matrix(const Matrix&, const Rect&); \
  ~Matrix(); \
  Matrix &operator=(const Matrix&), &operator=(Matrix&&), &operator=(const Scalar&), &adjustROI(int, int, int, int), \
      &setTo(InputArray, InputArray = noArray()); \
  Matrix clone() const, col(int) const, colRange(int, int) const, colRange(const Range&) const, reshape(int, int = 0) const, \
      reshape(int, int, const int*) const, row(int) const, rowRange(int, int) const, rowRange(const Range&) const, \
      operator()(Range, Range) const, operator()(const Rect&) const; \
  void convertTo(OutputArray, int, double = 1, double = 0) const, copyTo(OutputArray) const, copyTo(OutputArray, InputArray) const, \
      create(int, int, int), create(Size, int), locateROI(Size&, Point&) const, release(); \
  int channels() const, depth() const, type() const; \
  bool empty() const, isContinuous() const, isSubmatrix() const; \
  size_t elemSize() const, elemSize1() const, step1(int = 0) const, total() const; \
  int flags, dims, rows, cols

// One accessor for each way to name an element, on mutable and constant matrices.
#define ORTLINT_INDEXED(head, result, name, ...) \
  head result name(__VA_ARGS__); \
  head const result name(__VA_ARGS__) const;
#define ORTLINT_ACCESSOR(head, result, name) \
  ORTLINT_INDEXED(head, result, name, int = 0) ORTLINT_INDEXED(head, result, name, int, int) \
  ORTLINT_INDEXED(head, result, name, int, int, int) ORTLINT_INDEXED(head, result, name, const int*) \
  ORTLINT_INDEXED(head, result, name, Point)

class Mat {
 public:
  enum { AUTO_STEP, CONTINUOUS_FLAG = 1 << 14 };
  ORTLINT_MATRIX(Mat);
  Mat(int, const int*, int);
  Mat(int, const int*, int, const Scalar&);
  Mat(const std::vector<int>&, int);
  Mat(const std::vector<int>&, int, const Scalar&);
  Mat(const Mat&, const Range*);
  Mat(const Mat&, const std::vector<Range>&);
  explicit Mat(const cuda::GpuMat&);
  template <class T> explicit Mat(const MatCommaInitializer_<T>&);
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type> explicit Mat(std::initializer_list<T>);
  template <class T> explicit Mat(std::initializer_list<int>, std::initializer_list<T>);
  template <class T, int Rows, int Columns> explicit Mat(const Matx<T, Rows, Columns>&, bool = true);
  template <class T> explicit Mat(const Point_<T>&, bool = true);
  template <class T> explicit Mat(const Point3_<T>&, bool = true);

  // Over the caller's memory
  Mat(int, int, int, void*, size_t = AUTO_STEP);
  Mat(Size, int, void*, size_t = AUTO_STEP);
  Mat(int, const int*, int, void*, const size_t* = nullptr);
  Mat(const std::vector<int>&, int, void*, const size_t* = nullptr);
  Mat(std::initializer_list<int>, int, void*, const size_t* = nullptr);
  template <class T> explicit Mat(const std::vector<T>&, bool = false);
  template <class T, size_t Count> explicit Mat(const std::array<T, Count>&, bool = false);

  static MatExpr eye(int, int, int), eye(Size, int), ones(int, int, int), ones(int, const int*, int), ones(Size, int),
      zeros(int, int, int), zeros(int, const int*, int), zeros(Size, int);
  static Mat diag(const Mat&);
  Mat& operator=(const MatExpr&);
  Mat cross(InputArray) const, diag(int = 0) const, reshape(int, const std::vector<int>&) const, operator()(const Range*) const,
      operator()(const std::vector<Range>&) const;
  MatExpr inv(int = 0) const, mul(InputArray, double = 1) const, t() const;
  MatShape shape() const;
  double dot(InputArray) const;
  UMat getUMat(AccessFlag) const;
  int checkVector(int, int = -1, bool = true) const;
  size_t total(int, int = INT_MAX) const;
  void addref(), assignTo(Mat&, int = -1) const, create(int, const int*, int), create(const std::vector<int>&, int), deallocate(),
      fit(int, int, int), fit(Size, int), fit(const MatShape&, int),
      pop_back(size_t = 1), push_back(const Mat&), reserve(size_t), resize(size_t), resize(size_t, const Scalar&);
  template <class T> void push_back(const T&);
  // A template that takes a lambda needs a body, since no other file could supply one.
  template <class T, class Function> void forEach(const Function&) const {}

  ORTLINT_ACCESSOR(, uchar*, ptr)
  ORTLINT_ACCESSOR(template <class T>, T*, ptr)
  ORTLINT_ACCESSOR(template <class T>, T&, at)
  template <class T, int Count> T& at(const Vec<int, Count>&);
  template <class T, int Count> const T& at(const Vec<int, Count>&) const;
  template <class T> MatIterator_<T> begin();
  template <class T> MatIterator_<T> end();
  template <class T> MatConstIterator_<T> begin() const;
  template <class T> MatConstIterator_<T> end() const;
  template <class T> operator std::vector<T>() const;
  template <class T, int Count> operator Vec<T, Count>() const;
  template <class T, int Rows, int Columns> operator Matx<T, Rows, Columns>() const;

  uchar* data;
  const uchar *datastart, *dataend, *datalimit;
  UMatData* u;
  MatSize size;
  MatStep step;
};
typedef Mat MatND;

template <class T> class Mat_ : public Mat {
 public:
  typedef MatConstIterator_<T> const_iterator;
  typedef MatIterator_<T> iterator;
  typedef T value_type;
  Mat_();
  Mat_(int, int);
  Mat_(int, int, const T&);
  Mat_(int, const int*);
  Mat_(int, const int*, const T&);
  explicit Mat_(Size);
  Mat_(Size, const T&);
  Mat_(const Mat&);
  Mat_(Mat&&);
  Mat_(MatExpr&&);
  explicit Mat_(const MatExpr&);
  Mat_(const Mat_&, const Rect&);
  Mat_(std::initializer_list<T>);
  Mat_(int, int, T*, size_t = AUTO_STEP);
  Mat_(int, const int*, T*, const size_t* = nullptr);
  explicit Mat_(const std::vector<T>&, bool = false);
  template <int Rows, int Columns> explicit Mat_(const Matx<T, Rows, Columns>&, bool = true);
  static MatExpr eye(int, int), eye(Size), ones(int, int), ones(Size), zeros(int, int), zeros(Size);
  Mat_ &operator=(const Mat&), &operator=(const MatExpr&), &operator=(const T&);
  Mat_ clone() const, col(int) const, row(int) const, operator()(const Range&, const Range&) const, operator()(const Rect&) const;
  void create(int, int), create(int, const int*), create(Size);
  template <class Function> void forEach(const Function&) const {}
  iterator begin(), end();
  const_iterator begin() const, end() const;
  ORTLINT_INDEXED(, T*, operator[], int)
  ORTLINT_INDEXED(, T&, operator(), int)
  ORTLINT_INDEXED(, T&, operator(), int, int)
  ORTLINT_INDEXED(, T&, operator(), int, int, int)
  ORTLINT_INDEXED(, T&, operator(), Point)
};
template <class T, class U> MatCommaInitializer_<T> operator<<(const Mat_<T>&, U);

#define ORTLINT_TYPED_MATS(letter, T) \
  typedef Mat_<T> Mat1##letter; typedef Mat_<Vec<T, 2>> Mat2##letter; typedef Mat_<Vec<T, 3>> Mat3##letter; \
  typedef Mat_<Vec<T, 4>> Mat4##letter;
ORTLINT_TYPED_MATS(b, uchar) ORTLINT_TYPED_MATS(s, short) ORTLINT_TYPED_MATS(w, ushort)
ORTLINT_TYPED_MATS(i, int) ORTLINT_TYPED_MATS(f, float) ORTLINT_TYPED_MATS(d, double)

class MatExpr {
 public:
  MatExpr();
  explicit MatExpr(const Mat&);
  operator Mat() const;
  template <class T> operator Mat_<T>() const;
  MatExpr col(int) const, inv(int = 0) const, mul(const Mat&, double = 1) const, mul(const MatExpr&, double = 1) const,
      row(int) const, t() const, operator()(const Range&, const Range&) const, operator()(const Rect&) const;
  double dot(const Mat&) const;
  Size size() const;
  int type() const;
};

#define ORTLINT_MAT_OPERATOR(symbol, Number) \
  MatExpr operator symbol(const Mat&, const Mat&), operator symbol(const Mat&, Number), operator symbol(Number, const Mat&); \
  template <class T, int Rows, int Columns> MatExpr operator symbol(const Mat&, const Matx<T, Rows, Columns>&); \
  template <class T, int Rows, int Columns> MatExpr operator symbol(const Matx<T, Rows, Columns>&, const Mat&);
#define ORTLINT_MAT_ARITHMETIC(symbol, Number) \
  ORTLINT_MAT_OPERATOR(symbol, Number) \
  MatExpr operator symbol(const MatExpr&, const MatExpr&), operator symbol(const MatExpr&, const Mat&), \
      operator symbol(const Mat&, const MatExpr&), operator symbol(const MatExpr&, Number), operator symbol(Number, const MatExpr&); \
  const Mat &operator symbol##=(const Mat&, const Mat&), &operator symbol##=(const Mat&, const MatExpr&), \
      &operator symbol##=(const Mat&, Number);
ORTLINT_MAT_ARITHMETIC(+, const Scalar&) ORTLINT_MAT_ARITHMETIC(-, const Scalar&)
ORTLINT_MAT_ARITHMETIC(*, double) ORTLINT_MAT_ARITHMETIC(/, double)
ORTLINT_MAT_ARITHMETIC(&, const Scalar&) ORTLINT_MAT_ARITHMETIC(|, const Scalar&) ORTLINT_MAT_ARITHMETIC(^, const Scalar&)
ORTLINT_MAT_OPERATOR(<, double) ORTLINT_MAT_OPERATOR(<=, double) ORTLINT_MAT_OPERATOR(==, double)
ORTLINT_MAT_OPERATOR(>, double) ORTLINT_MAT_OPERATOR(>=, double) ORTLINT_MAT_OPERATOR(!=, double)
template <class T, int Rows, int Columns> const Mat& operator/=(const Mat&, const Matx<T, Rows, Columns>&);
template <class T, int Rows, int Columns> const Mat& operator*=(const Mat&, const Matx<T, Rows, Columns>&);
MatExpr abs(const Mat&), abs(const MatExpr&), max(const Mat&, const Mat&), max(const Mat&, double), max(double, const Mat&),
    min(const Mat&, const Mat&), min(const Mat&, double), min(double, const Mat&), operator-(const Mat&),
    operator-(const MatExpr&), operator~(const Mat&);
std::ostream &operator<<(std::ostream&, const Mat&), &operator<<(std::ostream&, const MatSize&);
template <class T> std::ostream& operator<<(std::ostream&, const std::vector<Point_<T>>&);

class UMat {
 public:
  ORTLINT_MATRIX(UMat);
  static UMat ones(int, int, int), ones(Size, int), zeros(int, int, int), zeros(Size, int);
  Mat getMat(AccessFlag) const;
  UMat mul(InputArray, double = 1) const, t() const;
  MatSize size;
  MatStep step;
};

namespace cuda {
class Stream {
 public:
  static Stream& Null();
  void* cudaPtr() const;
  void waitForCompletion();
};

class GpuMat {
 public:
  ORTLINT_MATRIX(GpuMat);
  GpuMat(int, int, int, void*, size_t = Mat::AUTO_STEP);
  GpuMat(Size, int, void*, size_t = Mat::AUTO_STEP);
  explicit GpuMat(InputArray);
  void convertTo(OutputArray, int, Stream&) const, convertTo(OutputArray, int, double, Stream&) const,
      convertTo(OutputArray, int, double, double, Stream&) const, copyTo(OutputArray, Stream&) const, download(OutputArray) const,
      download(OutputArray, Stream&) const, swap(GpuMat&), upload(InputArray), upload(InputArray, Stream&);
  void* cudaPtr() const;
  Size size() const;
  ORTLINT_INDEXED(, uchar*, ptr, int = 0)
  ORTLINT_INDEXED(template <class T>, T*, ptr, int = 0)
  uchar *data, *datastart;
  const uchar* dataend;
  size_t step;
};
}  // namespace cuda
}  // namespace cv
