#include "../calib3d.hpp"
