// OpenHarmony's log.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
typedef enum { LOG_APP } LogType;
typedef enum { LOG_DEBUG = 3, LOG_INFO, LOG_WARN, LOG_ERROR, LOG_FATAL } LogLevel;
int OH_LOG_Print(LogType, LogLevel, unsigned, const char*, const char*, ...);
#ifdef __cplusplus
}
#endif

#define ORTLINT_HILOG(type, ...) OH_LOG_Print(type, (LogLevel)3, 0, "", __VA_ARGS__)
#define OH_LOG_DEBUG ORTLINT_HILOG
#define OH_LOG_INFO ORTLINT_HILOG
#define OH_LOG_WARN ORTLINT_HILOG
#define OH_LOG_ERROR ORTLINT_HILOG
#define OH_LOG_FATAL ORTLINT_HILOG
