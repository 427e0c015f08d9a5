#pragma once

struct OrtDnnlProviderOptions { int use_arena; void* threadpool_args; };
