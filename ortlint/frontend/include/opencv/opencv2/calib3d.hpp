// Camera geometry.
#pragma once
#include "features2d.hpp"

namespace cv {
enum { FM_8POINT = 2, FM_LMEDS = 4, LMEDS = 4, FM_RANSAC = 8, RANSAC = 8, RHO = 16, USAC_MAGSAC = 38 };
enum SolvePnPMethod { SOLVEPNP_EPNP, SOLVEPNP_IPPE, SOLVEPNP_ITERATIVE, SOLVEPNP_P3P, SOLVEPNP_SQPNP };

Mat estimateAffine2D(InputArray, InputArray, OutputArray = noArray(), int = RANSAC, double = 3, size_t = 0, double = 0, size_t = 0),
    estimateAffinePartial2D(InputArray, InputArray, OutputArray = noArray(), int = RANSAC, double = 3, size_t = 0, double = 0, size_t = 0),
    findEssentialMat(InputArray, InputArray, InputArray, int = RANSAC, double = 0, double = 1, OutputArray = noArray()),
    findFundamentalMat(InputArray, InputArray, int = FM_RANSAC, double = 3, double = 0, OutputArray = noArray()),
    findHomography(InputArray, InputArray, int = 0, double = 3, OutputArray = noArray(), int = 0, double = 0),
    findHomography(InputArray, InputArray, OutputArray, int = 0, double = 3),
    getOptimalNewCameraMatrix(InputArray, InputArray, Size, double, Size = Size(), Rect* = nullptr, bool = false);
int recoverPose(InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray, InputOutputArray = noArray());
bool solvePnP(InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray, bool = false, int = 0),
    solvePnPRansac(InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray, bool = false, int = 0, float = 0, double = 0,
                   OutputArray = noArray(), int = 0);
void initUndistortRectifyMap(InputArray, InputArray, InputArray, InputArray, Size, int, OutputArray, OutputArray),
    projectPoints(InputArray, InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray = noArray(), double = 0),
    reprojectImageTo3D(InputArray, OutputArray, InputArray, bool = false, int = -1), Rodrigues(InputArray, OutputArray, OutputArray = noArray()),
    triangulatePoints(InputArray, InputArray, InputArray, InputArray, OutputArray),
    undistort(InputArray, OutputArray, InputArray, InputArray, InputArray = noArray()),
    undistortPoints(InputArray, OutputArray, InputArray, InputArray, InputArray = noArray(), InputArray = noArray());
}  // namespace cv
