// The C API for on-device training.
#pragma once
#include "onnxruntime_c_api.h"

ORT_RUNTIME_CLASS(CheckpointState);
ORT_RUNTIME_CLASS(TrainingSession);
typedef enum OrtPropertyType { OrtIntProperty, OrtFloatProperty, OrtStringProperty } OrtPropertyType;

#define ORTLINT_TRAINING_NAMES(group)                                     \
  (*TrainingSessionGet##group##Count)(const OrtTrainingSession*, size_t*), \
  (*TrainingSessionGet##group##Name)(const OrtTrainingSession*, size_t, OrtAllocator*, char**)

struct OrtTrainingApi {
  ORT_CLASS_RELEASE(CheckpointState);
  ORT_CLASS_RELEASE(TrainingSession);

  // Checkpoints
  OrtStatusPtr (*AddProperty)(OrtCheckpointState*, const char*, OrtPropertyType, void*),
      (*GetParameter)(const OrtCheckpointState*, const char*, OrtAllocator*, OrtValue**),
      (*GetParameterTypeAndShape)(const OrtCheckpointState*, const char*, OrtTensorTypeAndShapeInfo**),
      (*GetProperty)(const OrtCheckpointState*, const char*, OrtAllocator*, OrtPropertyType*, void**),
      (*LoadCheckpoint)(OrtlintPath, OrtCheckpointState**), (*LoadCheckpointFromBuffer)(const void*, size_t, OrtCheckpointState**),
      (*SaveCheckpoint)(OrtCheckpointState*, OrtlintPath, bool), (*UpdateParameter)(OrtCheckpointState*, const char*, OrtValue*);

  // Sessions
  OrtStatusPtr (*CreateTrainingSession)(const OrtEnv*, const OrtSessionOptions*, OrtCheckpointState*, OrtlintPath, OrtlintPath,
                                        OrtlintPath, OrtTrainingSession**),
      (*CreateTrainingSessionFromBuffer)(const OrtEnv*, const OrtSessionOptions*, OrtCheckpointState*, const void*, size_t,
                                         const void*, size_t, const void*, size_t, OrtTrainingSession**),
      (*CopyBufferToParameters)(OrtTrainingSession*, OrtValue*, bool), (*CopyParametersToBuffer)(OrtTrainingSession*, OrtValue*, bool),
      (*ExportModelForInferencing)(OrtTrainingSession*, OrtlintPath, size_t, OrtlintStrings),
      (*GetParametersSize)(OrtTrainingSession*, size_t*, bool), ORTLINT_TRAINING_NAMES(EvalModelInput),
      ORTLINT_TRAINING_NAMES(EvalModelOutput), ORTLINT_TRAINING_NAMES(TrainingModelInput), ORTLINT_TRAINING_NAMES(TrainingModelOutput);

  // Steps
  OrtStatusPtr (*EvalStep)(const OrtTrainingSession*, const OrtRunOptions*, size_t, const OrtValue* const*, size_t, OrtValue**),
      (*TrainStep)(OrtTrainingSession*, const OrtRunOptions*, size_t, const OrtValue* const*, size_t, OrtValue**),
      (*GetLearningRate)(OrtTrainingSession*, float*), (*LazyResetGrad)(OrtTrainingSession*),
      (*OptimizerStep)(OrtTrainingSession*, const OrtRunOptions*), (*RegisterLinearLRScheduler)(OrtTrainingSession*, int64_t, int64_t, float),
      (*SchedulerStep)(OrtTrainingSession*), (*SetLearningRate)(OrtTrainingSession*, float), (*SetSeed)(int64_t);
};
