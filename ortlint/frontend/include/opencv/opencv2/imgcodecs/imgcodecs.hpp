#include "../imgcodecs.hpp"
