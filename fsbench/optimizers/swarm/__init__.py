"""Swarm methods: a population of agents that move toward good positions."""
