#include "../video.hpp"
