"""Post-processing of findings: suppression, baseline, output and fixes."""
