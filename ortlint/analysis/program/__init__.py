"""Facts about the program that hold on every path: definitions, types, call and loop summaries."""
