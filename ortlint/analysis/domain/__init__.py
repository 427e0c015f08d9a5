"""The abstract domain. No other package accesses the cells and scalars of a state."""
