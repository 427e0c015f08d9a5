- id: ortlint
  name: ortlint
  description: Find memory-lifetime bugs in C and C++ that uses ONNX Runtime.
  entry: ortlint check --quiet --pre-commit
  verbose: true
  language: python
  language_version: python3.15
  # pre-commit's file types lack several header extensions.
  files: '(?i)\.(c|cc|cp|cpp|cxx|c\+\+|cppm|ccm|cxxm|c\+\+m|ixx|ino|cu|mm|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp|tcc|txx|cuh)$'
  # ortlint runs its own workers, and follows calls between the files that it is given.
  require_serial: true
