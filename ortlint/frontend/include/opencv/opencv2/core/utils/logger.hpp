#pragma once
#include <iostream>

#include "../../core.hpp"

namespace cv {
namespace utils {
namespace logging {
enum LogLevel { LOG_LEVEL_SILENT, LOG_LEVEL_FATAL, LOG_LEVEL_ERROR, LOG_LEVEL_WARNING, LOG_LEVEL_INFO, LOG_LEVEL_DEBUG, LOG_LEVEL_VERBOSE };
LogLevel getLogLevel(), setLogLevel(LogLevel);
}  // namespace logging
}  // namespace utils
}  // namespace cv

#define CV_LOG_INFO(tag, ...) std::cerr << __VA_ARGS__
#define CV_LOG_DEBUG CV_LOG_INFO
#define CV_LOG_ERROR CV_LOG_INFO
#define CV_LOG_WARNING CV_LOG_INFO
