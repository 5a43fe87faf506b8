"""The YAML groups: one folder per group, one file per option."""
