"""Evolutionary methods: selection, crossover and mutation."""
