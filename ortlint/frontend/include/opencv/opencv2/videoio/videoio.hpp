#include "../videoio.hpp"
