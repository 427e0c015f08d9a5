#pragma once
#include "onnxruntime_c_api.h"

namespace onnxruntime {
enum class ArenaExtendStrategy { kDefault = -1, kNextPowerOfTwo, kSameAsRequested };
}

struct OrtCUDAProviderOptionsV2 {
  int cudnn_conv1d_pad_to_nc1d, cudnn_conv_use_max_workspace, device_id, do_copy_in_default_stream, enable_cuda_graph,
      enable_skip_layer_norm_strict_mode, fuse_conv_bias, has_user_compute_stream, prefer_nhwc, sdpa_kernel,
      tunable_op_enable, tunable_op_max_tuning_duration_ms, tunable_op_tuning_enable, use_ep_level_unified_stream, use_tf32;
  onnxruntime::ArenaExtendStrategy arena_extend_strategy;
  OrtCudnnConvAlgoSearch cudnn_conv_algo_search;
  OrtArenaCfg* default_memory_arena_cfg;
  size_t gpu_mem_limit;
  void* user_compute_stream;
};
