#include "../third_party/helpers.h"

#include <stdexcept>

static void check_status(OrtStatus* status) {
  if (status) {
    throw std::runtime_error("call failed");  // finding: handle-leak
  }
}

void configure(OrtSessionOptions* options) {
  check_status(Ort::GetApi().AddSessionConfigEntry(options, "a", "0"));  // note
  check_status(Ort::GetApi().AddSessionConfigEntry(options, "b", "0"));  // note
}
