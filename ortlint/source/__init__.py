"""Source text: decoding, tokens, directives and `#if` evaluation."""
