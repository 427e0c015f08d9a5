// The Java Native Interface: arrays, strings, objects and exceptions.
#pragma once
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define JNICALL
#define JNIEXPORT
#define JNI_FALSE 0
#define JNI_TRUE 1
#define JNI_OK 0
#define JNI_ERR (-1)
#define JNI_EDETACHED (-2)
#define JNI_COMMIT 1
#define JNI_ABORT 2
#define JNI_VERSION_1_4 0x10004
#define JNI_VERSION_1_6 0x10006

typedef uint8_t jboolean;
typedef int8_t jbyte;
typedef uint16_t jchar;
typedef int16_t jshort;
typedef int32_t jint, jsize;
typedef int64_t jlong;
typedef float jfloat;
typedef double jdouble;
typedef struct _jfieldID* jfieldID;
typedef struct _jmethodID* jmethodID;
typedef struct _jobject *jarray, *jbooleanArray, *jbyteArray, *jcharArray, *jclass, *jdoubleArray, *jfloatArray, *jintArray,
    *jlongArray, *jobject, *jobjectArray, *jshortArray, *jstring, *jthrowable, *jweak;
typedef struct { const char *name, *signature; void* fnPtr; } JNINativeMethod;

// C++ calls `env->F(...)`, and C calls `(*env)->F(env, ...)`.
#ifdef __cplusplus
typedef struct JNIEnv_ JNIEnv;
typedef struct JavaVM_ JavaVM;
#define ORTLINT_JNI(Result, name, ...) Result name(__VA_ARGS__);
#else
typedef const struct JNIEnv_* JNIEnv;
typedef const struct JavaVM_* JavaVM;
#define ORTLINT_JNI(Result, name, ...) Result (*name)(const void*, ##__VA_ARGS__);
#endif

#define ORTLINT_JNI_CALLS(Name, Result) \
  ORTLINT_JNI(Result, Call##Name##Method, jobject, jmethodID, ...) ORTLINT_JNI(Result, CallStatic##Name##Method, jclass, jmethodID, ...)
#define ORTLINT_JNI_MEMBERS(Name, T) \
  ORTLINT_JNI_CALLS(Name, T) ORTLINT_JNI(T, Get##Name##Field, jobject, jfieldID) \
  ORTLINT_JNI(T, GetStatic##Name##Field, jclass, jfieldID) ORTLINT_JNI(void, Set##Name##Field, jobject, jfieldID, T)
#define ORTLINT_JNI_PRIMITIVE(Name, T) \
  ORTLINT_JNI_MEMBERS(Name, T) ORTLINT_JNI(jarray, New##Name##Array, jsize) \
  ORTLINT_JNI(T*, Get##Name##ArrayElements, jarray, jboolean*) ORTLINT_JNI(void, Release##Name##ArrayElements, jarray, T*, jint) \
  ORTLINT_JNI(void, Get##Name##ArrayRegion, jarray, jsize, jsize, T*) ORTLINT_JNI(void, Set##Name##ArrayRegion, jarray, jsize, jsize, const T*)

struct JNIEnv_ {
  ORTLINT_JNI_PRIMITIVE(Boolean, jboolean) ORTLINT_JNI_PRIMITIVE(Byte, jbyte) ORTLINT_JNI_PRIMITIVE(Char, jchar)
  ORTLINT_JNI_PRIMITIVE(Short, jshort) ORTLINT_JNI_PRIMITIVE(Int, jint) ORTLINT_JNI_PRIMITIVE(Long, jlong)
  ORTLINT_JNI_PRIMITIVE(Float, jfloat) ORTLINT_JNI_PRIMITIVE(Double, jdouble)
  ORTLINT_JNI_MEMBERS(Object, jobject) ORTLINT_JNI_CALLS(Void, void)

  ORTLINT_JNI(jsize, GetArrayLength, jarray) ORTLINT_JNI(jarray, NewObjectArray, jsize, jclass, jobject)
  ORTLINT_JNI(jobject, GetObjectArrayElement, jarray, jsize) ORTLINT_JNI(void, SetObjectArrayElement, jarray, jsize, jobject)
  ORTLINT_JNI(void*, GetPrimitiveArrayCritical, jarray, jboolean*) ORTLINT_JNI(void, ReleasePrimitiveArrayCritical, jarray, void*, jint)
  ORTLINT_JNI(jobject, NewDirectByteBuffer, void*, jlong) ORTLINT_JNI(void*, GetDirectBufferAddress, jobject)
  ORTLINT_JNI(jlong, GetDirectBufferCapacity, jobject)

  ORTLINT_JNI(jstring, NewString, const jchar*, jsize) ORTLINT_JNI(jstring, NewStringUTF, const char*)
  ORTLINT_JNI(jsize, GetStringLength, jstring) ORTLINT_JNI(jsize, GetStringUTFLength, jstring)
  ORTLINT_JNI(const jchar*, GetStringChars, jstring, jboolean*) ORTLINT_JNI(void, ReleaseStringChars, jstring, const jchar*)
  ORTLINT_JNI(const jchar*, GetStringCritical, jstring, jboolean*) ORTLINT_JNI(void, ReleaseStringCritical, jstring, const jchar*)
  ORTLINT_JNI(const char*, GetStringUTFChars, jstring, jboolean*) ORTLINT_JNI(void, ReleaseStringUTFChars, jstring, const char*)

  ORTLINT_JNI(jclass, FindClass, const char*) ORTLINT_JNI(jclass, GetObjectClass, jobject) ORTLINT_JNI(jboolean, IsInstanceOf, jobject, jclass)
  ORTLINT_JNI(jfieldID, GetFieldID, jclass, const char*, const char*) ORTLINT_JNI(jfieldID, GetStaticFieldID, jclass, const char*, const char*)
  ORTLINT_JNI(jmethodID, GetMethodID, jclass, const char*, const char*) ORTLINT_JNI(jmethodID, GetStaticMethodID, jclass, const char*, const char*)
  ORTLINT_JNI(jobject, AllocObject, jclass) ORTLINT_JNI(jobject, NewObject, jclass, jmethodID, ...)
  ORTLINT_JNI(jobject, NewGlobalRef, jobject) ORTLINT_JNI(void, DeleteGlobalRef, jobject)
  ORTLINT_JNI(jobject, NewLocalRef, jobject) ORTLINT_JNI(void, DeleteLocalRef, jobject)
  ORTLINT_JNI(jint, RegisterNatives, jclass, const JNINativeMethod*, jint) ORTLINT_JNI(jint, GetJavaVM, JavaVM**)

  ORTLINT_JNI(jint, Throw, jthrowable) ORTLINT_JNI(jint, ThrowNew, jclass, const char*) ORTLINT_JNI(jboolean, ExceptionCheck)
  ORTLINT_JNI(void, ExceptionClear) ORTLINT_JNI(void, ExceptionDescribe) ORTLINT_JNI(jthrowable, ExceptionOccurred)
};

struct JavaVM_ {
  ORTLINT_JNI(jint, AttachCurrentThread, void*, void*) ORTLINT_JNI(jint, DetachCurrentThread) ORTLINT_JNI(jint, GetEnv, void**, jint)
};
