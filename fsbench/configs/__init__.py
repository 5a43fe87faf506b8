"""The YAML files of each config group, and all that asks Hydra to compose them."""
