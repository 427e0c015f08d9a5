"""The checkers of `[contracts]`: counts, sizes, element types, devices, null handles and static lifetimes."""
