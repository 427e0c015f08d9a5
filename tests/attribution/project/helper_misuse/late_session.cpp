#include "../third_party/helpers.h"

int main() {
  Ort::Session session{nullptr};
  Ort::Env env;
  session = create_session(env);  // finding: dangling-env
}
