"""The command line: Hydra overrides in, validated cells out."""
