#include "../dnn.hpp"
