#include "../highgui.hpp"
