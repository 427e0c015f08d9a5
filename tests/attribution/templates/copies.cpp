#include "third_party/generic.h"

void add_input(std::vector<Ort::Value>& inputs, Ort::Value tensor) {
  append(inputs, tensor);  // finding: move-only-copy
}

void add_session(std::vector<Ort::Session>& sessions, Ort::Session session) {
  append_twice(sessions, session);  // finding: move-only-copy
}

void duplicate_input(const Ort::Value& tensor) {
  auto copy = duplicate(tensor);  // finding: move-only-copy
}

void box_input(const Ort::Value& tensor) {
  Box<Ort::Value> box(tensor);  // finding: move-only-copy
}

void queue_input(Queue<Ort::Value>& queue, const Ort::Value& tensor) {
  queue.push(tensor);  // finding: move-only-copy
}

void call_faulty_template(std::vector<Ort::Value>& inputs, const Ort::Value& tensor) {
  append_faulty<int>(inputs, tensor);
}
