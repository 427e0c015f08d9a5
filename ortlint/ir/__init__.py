"""The language-neutral intermediate representation (IR) that the front end emits and the analysis reads."""
