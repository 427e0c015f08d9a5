"""Generates random ONNX Runtime programs, classifies them by running them, and compares with ortlint's findings.

`generate` inserts random steps into a program and keeps those that a small model (`machine`) accepts. The model only
guides generation: it rejects programs that execution cannot classify, and makes about half of the programs buggy. The
`Oracle` determines the expected result.
"""
