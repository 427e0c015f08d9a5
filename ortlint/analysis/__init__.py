"""Library-independent abstract interpretation of ownership over the IR."""
