#include "cudaarithm.hpp"
