"""The command line: Hydra overrides in, plain validated run specs out."""
