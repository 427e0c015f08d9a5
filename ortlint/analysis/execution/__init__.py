"""The semantics of the IR on abstract states. It raises events and reports nothing."""
