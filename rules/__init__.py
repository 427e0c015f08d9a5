"""The built-in rules, one per module. They load through the entry-point group `ortlint.rules`, like any plugin."""
