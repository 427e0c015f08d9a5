"""Planning hints from source text: identifiers, dependencies and configurations."""
