// OpenCV's core module. In all the modules, many enumerators have arbitrary values, which play no part in lifetimes.
#pragma once
#include "core/ortlint_matrices.hpp"

namespace cv {
// Errors
namespace Error {
enum Code {
  StsOk, StsAssert, StsBadArg, StsBadSize, StsError, StsInternal, StsNoMem, StsNotImplemented, StsNullPtr, StsObjectNotFound,
  StsOutOfRange, StsParseError, StsUnmatchedSizes, StsUnsupportedFormat
};
}
class Exception : public std::exception {
 public:
  Exception();
  Exception(int, const String&, const String&, const String&, int);
  const char* what() const noexcept override;
  String err, file, func, msg;
  int code, line;
};
[[noreturn]] void error(int, const String&, const char*, const char*, int);

enum BorderTypes {
  BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP, BORDER_REFLECT_101, BORDER_TRANSPARENT, BORDER_DEFAULT = 4,
  BORDER_REFLECT101 = 4, BORDER_ISOLATED = 16
};
enum CmpTypes { CMP_EQ, CMP_GT, CMP_GE, CMP_LT, CMP_LE, CMP_NE };
enum CovarFlags { COVAR_COLS, COVAR_NORMAL, COVAR_ROWS, COVAR_SCALE };
enum DecompTypes { DECOMP_LU, DECOMP_SVD, DECOMP_EIG, DECOMP_CHOLESKY, DECOMP_QR, DECOMP_NORMAL };
enum DftFlags { DFT_COMPLEX_INPUT, DFT_COMPLEX_OUTPUT, DFT_INVERSE, DFT_REAL_OUTPUT, DFT_ROWS, DFT_SCALE };
enum GemmFlags { GEMM_1_T = 1, GEMM_2_T, GEMM_3_T = 4 };
enum KmeansFlags { KMEANS_RANDOM_CENTERS, KMEANS_USE_INITIAL_LABELS, KMEANS_PP_CENTERS };
enum NormTypes { NORM_HAMMING, NORM_HAMMING2, NORM_INF, NORM_L1, NORM_L2, NORM_L2SQR, NORM_MINMAX, NORM_RELATIVE };
enum ReduceTypes { REDUCE_SUM, REDUCE_AVG, REDUCE_MAX, REDUCE_MIN };
enum RotateFlags { ROTATE_90_CLOCKWISE, ROTATE_180, ROTATE_90_COUNTERCLOCKWISE };
enum SortFlags { SORT_ASCENDING, SORT_DESCENDING, SORT_EVERY_COLUMN, SORT_EVERY_ROW };

// Element by element
void absdiff(InputArray, InputArray, OutputArray), add(InputArray, InputArray, OutputArray, InputArray = noArray(), int = -1),
    addWeighted(InputArray, double, InputArray, double, double, OutputArray, int = -1),
    bitwise_and(InputArray, InputArray, OutputArray, InputArray = noArray()), bitwise_not(InputArray, OutputArray, InputArray = noArray()),
    bitwise_or(InputArray, InputArray, OutputArray, InputArray = noArray()),
    bitwise_xor(InputArray, InputArray, OutputArray, InputArray = noArray()),
    cartToPolar(InputArray, InputArray, OutputArray, OutputArray, bool = false), compare(InputArray, InputArray, OutputArray, int),
    convertFp16(InputArray, OutputArray), convertScaleAbs(InputArray, OutputArray, double = 1, double = 0),
    divide(InputArray, InputArray, OutputArray, double = 1, int = -1), divide(double, InputArray, OutputArray, int = -1),
    exp(InputArray, OutputArray), inRange(InputArray, InputArray, InputArray, OutputArray), log(InputArray, OutputArray),
    LUT(InputArray, InputArray, OutputArray), magnitude(InputArray, InputArray, OutputArray), max(InputArray, InputArray, OutputArray),
    max(const Mat&, const Mat&, Mat&), min(InputArray, InputArray, OutputArray), min(const Mat&, const Mat&, Mat&),
    multiply(InputArray, InputArray, OutputArray, double = 1, int = -1),
    normalize(InputArray, InputOutputArray, double = 1, double = 0, int = NORM_L2, int = -1, InputArray = noArray()),
    patchNaNs(InputOutputArray, double = 0), phase(InputArray, InputArray, OutputArray, bool = false),
    polarToCart(InputArray, InputArray, OutputArray, OutputArray, bool = false), pow(InputArray, double, OutputArray),
    randn(InputOutputArray, InputArray, InputArray), randu(InputOutputArray, InputArray, InputArray),
    scaleAdd(InputArray, double, InputArray, OutputArray), sqrt(InputArray, OutputArray),
    subtract(InputArray, InputArray, OutputArray, InputArray = noArray(), int = -1);

// Rearranging
void copyMakeBorder(InputArray, OutputArray, int, int, int, int, int, const Scalar& = Scalar()),
    copyTo(InputArray, OutputArray, InputArray), extractChannel(InputArray, OutputArray, int), flip(InputArray, OutputArray, int),
    hconcat(const Mat*, size_t, OutputArray), hconcat(InputArray, InputArray, OutputArray), hconcat(InputArrayOfArrays, OutputArray),
    insertChannel(InputArray, InputOutputArray, int), merge(const Mat*, size_t, OutputArray), merge(InputArrayOfArrays, OutputArray),
    mixChannels(const Mat*, size_t, Mat*, size_t, const int*, size_t),
    mixChannels(InputArrayOfArrays, InputOutputArrayOfArrays, const int*, size_t),
    mixChannels(InputArrayOfArrays, InputOutputArrayOfArrays, const std::vector<int>&), repeat(InputArray, int, int, OutputArray),
    rotate(InputArray, OutputArray, int), sort(InputArray, OutputArray, int), sortIdx(InputArray, OutputArray, int),
    split(const Mat&, Mat*), split(InputArray, OutputArrayOfArrays), swap(Mat&, Mat&), transpose(InputArray, OutputArray),
    transposeND(InputArray, const std::vector<int>&, OutputArray), vconcat(const Mat*, size_t, OutputArray),
    vconcat(InputArray, InputArray, OutputArray), vconcat(InputArrayOfArrays, OutputArray);
Mat repeat(const Mat&, int, int);

// Statistics
bool checkRange(InputArray, bool = true, Point* = nullptr, double = -DBL_MAX, double = DBL_MAX), hasNonZero(InputArray);
int countNonZero(InputArray);
Scalar mean(InputArray, InputArray = noArray()), sum(InputArray), trace(InputArray);
double kmeans(InputArray, int, InputOutputArray, TermCriteria, int, int, OutputArray = noArray()),
    norm(InputArray, int = NORM_L2, InputArray = noArray()), norm(InputArray, InputArray, int = NORM_L2, InputArray = noArray()),
    PSNR(InputArray, InputArray, double = 255);
void calcCovarMatrix(InputArray, OutputArray, InputOutputArray, int, int = CV_64F), findNonZero(InputArray, OutputArray),
    meanStdDev(InputArray, OutputArray, OutputArray, InputArray = noArray()),
    minMaxIdx(InputArray, double*, double* = nullptr, int* = nullptr, int* = nullptr, InputArray = noArray()),
    minMaxLoc(InputArray, double*, double* = nullptr, Point* = nullptr, Point* = nullptr, InputArray = noArray()),
    reduce(InputArray, OutputArray, int, int, int = -1), reduceArgMax(InputArray, OutputArray, int, bool = false),
    reduceArgMin(InputArray, OutputArray, int, bool = false);

// Linear algebra
double determinant(InputArray), invert(InputArray, OutputArray, int = DECOMP_LU);
bool eigen(InputArray, OutputArray, OutputArray = noArray()), solve(InputArray, InputArray, OutputArray, int = DECOMP_LU);
int getOptimalDFTSize(int);
void dct(InputArray, OutputArray, int = 0), dft(InputArray, OutputArray, int = 0, int = 0), idft(InputArray, OutputArray, int = 0, int = 0),
    gemm(InputArray, InputArray, double, InputArray, double, OutputArray, int = 0),
    mulSpectrums(InputArray, InputArray, OutputArray, int, bool = false), perspectiveTransform(InputArray, OutputArray, InputArray),
    setIdentity(InputOutputArray, const Scalar& = Scalar(1)), SVDecomp(InputArray, OutputArray, OutputArray, OutputArray, int = 0),
    transform(InputArray, OutputArray, InputArray);
class SVD {
 public:
  enum Flags { MODIFY_A = 1, NO_UV, FULL_UV = 4 };
  SVD();
  SVD(InputArray, int = 0);
  static void compute(InputArray, OutputArray, int = 0), compute(InputArray, OutputArray, OutputArray, OutputArray, int = 0);
  Mat u, vt, w;
};

class PCA {
 public:
  enum Flags { DATA_AS_ROW, DATA_AS_COL };
  PCA();
  PCA(InputArray, InputArray, int, double = 0);
  Mat backProject(InputArray) const, project(InputArray) const;
  Mat eigenvalues, eigenvectors, mean;
};
double Mahalanobis(InputArray, InputArray, InputArray);
void idct(InputArray, OutputArray, int = 0), mulTransposed(InputArray, OutputArray, bool, InputArray = noArray(), double = 1, int = -1),
    randShuffle(InputOutputArray, double = 1);

class RNG {
 public:
  enum { UNIFORM, NORMAL };
  RNG(uint64 = 0);
  void fill(InputOutputArray, int, InputArray, InputArray, bool = false);
  double gaussian(double), uniform(double, double);
  float uniform(float, float);
  int uniform(int, int);
  unsigned next(), operator()(), operator()(unsigned);
  operator unsigned();
};
RNG& theRNG();

// Utilities
class Algorithm {
 public:
  virtual ~Algorithm();
};

class CommandLineParser {
 public:
  CommandLineParser(int, const char* const*, const String&);
  template <class T> T get(const String&, bool = true) const;
  template <class T> T get(int, bool = true) const;
  bool check() const, has(const String&) const;
  void about(const String&), printErrors() const, printMessage() const;
};

class TickMeter {
 public:
  void reset(), start(), stop();
  int64 getCounter() const;
  double getAvgTimeMilli() const, getFPS() const, getTimeMicro() const, getTimeMilli() const, getTimeSec() const;
};

class ParallelLoopBody {
 public:
  virtual ~ParallelLoopBody();
  virtual void operator()(const Range&) const = 0;
};
void parallel_for_(const Range&, const ParallelLoopBody&, double = -1),
    parallel_for_(const Range&, std::function<void(const Range&)>, double = -1);

template <class T, size_t = 0> class AutoBuffer {
 public:
  explicit AutoBuffer(size_t = 0);
  ~AutoBuffer();
  T* data();
  operator T*();
  size_t size() const;
};

class FileNode {
 public:
  bool empty() const, isInt() const, isMap() const, isNone() const, isReal() const, isSeq() const, isString() const;
  Mat mat() const;
  double real() const;
  size_t size() const;
  std::string name() const, string() const;
  FileNode operator[](const char*) const, operator[](const String&) const, operator[](int) const;
  operator double() const;
  operator float() const;
  operator int() const;
  operator std::string() const;
  template <class T> void operator>>(T&) const;
};
class FileStorage {
 public:
  enum Mode { READ, WRITE, APPEND, MEMORY = 4, FORMAT_XML = 8, FORMAT_YAML = 16, FORMAT_JSON = 24 };
  FileStorage();
  FileStorage(const String&, int, const String& = String());
  bool isOpened() const, open(const String&, int, const String& = String());
  void release();
  FileNode root(int = 0) const, operator[](const String&) const;
  template <class T> FileStorage& operator<<(const T&);
};

float fastAtan2(float, float);
void *fastMalloc(size_t), fastFree(void*);
size_t alignSize(size_t, int);
String format(const char*, ...), getVersionString(), toLowerCase(const String&), toUpperCase(const String&), typeToString(int);
const String& getBuildInformation();
int borderInterpolate(int, int, int), divUp(int, unsigned), getNumberOfCPUs(), getNumThreads(), getVersionMajor(), getVersionMinor();
int64 getCPUTickCount(), getTickCount();
double getTickFrequency();
void glob(String, std::vector<String>&, bool = false), setNumThreads(int), setRNGSeed(int), setUseOptimized(bool);

namespace samples {
String findFile(const String&, bool = true, bool = false);
}
namespace ocl {
bool haveOpenCL(), useOpenCL();
void setUseOpenCL(bool);
}  // namespace ocl
namespace cuda {
int getCudaEnabledDeviceCount(), getDevice();
void printShortCudaDeviceInfo(int), setDevice(int);
}  // namespace cuda
}  // namespace cv
