"""The bindings to libclang."""
