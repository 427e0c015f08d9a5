#include "onnxruntime_training_cxx_api.h"
