#include "../imgproc.hpp"
