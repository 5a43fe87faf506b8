from fsbench.terminal import console, print_prose

__all__ = ["console", "print_prose"]
