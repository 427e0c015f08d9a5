#include "third_party/generic.h"

void load_pair(const char* path) {
  Pair<Ort::Session, Ort::Env> model{Ort::Session{nullptr}, Ort::Env{}};  // finding: member-order
  model.first = Ort::Session(model.second, path, Ort::SessionOptions{});
}

class Engine {
 public:
  explicit Engine(const char* path) : bundle_(path) {}

 private:
  Bundle<Ort::Session, Ort::Env> bundle_;  // finding: member-order
};

void load_faulty_template(const char* path) { FaultyModel<int> model(path); }
