#pragma once
#include "onnxruntime_c_api.h"

struct OrtTensorRTProviderOptionsV2 {
  ORTLINT_TENSORRT_OPTIONS;
  int trt_auxiliary_streams, trt_bf16_enable, trt_build_heuristics_enable, trt_builder_optimization_level,
      trt_context_memory_sharing_enable, trt_cuda_graph_enable, trt_detailed_build_log, trt_dump_ep_context_model,
      trt_engine_hw_compatible, trt_ep_context_embed_mode, trt_force_timing_cache, trt_layer_norm_fp32_fallback,
      trt_load_user_initializer, trt_sparsity_enable, trt_timing_cache_enable, trt_weight_stripped_engine_enable;
  const char *trt_engine_cache_prefix, *trt_ep_context_file_path, *trt_extra_plugin_lib_paths, *trt_onnx_model_folder_path,
      *trt_op_types_to_exclude, *trt_preview_features, *trt_profile_max_shapes, *trt_profile_min_shapes,
      *trt_profile_opt_shapes, *trt_tactic_sources, *trt_timing_cache_path;
  const void *trt_external_data_bytestream, *trt_onnx_bytestream;
  size_t trt_external_data_bytestream_size, trt_onnx_bytestream_size;
};
