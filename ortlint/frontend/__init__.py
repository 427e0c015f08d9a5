"""Parses with libclang and lowers to the IR. The only importer of `clang`."""
