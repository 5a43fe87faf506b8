"""Statistics, tables, figures and pages, from stored runs alone."""
