"""The semantics of the model verbs, and of the calls that are not inlined."""
