"""Doing the runs that the store lacks, on this machine or on a cluster."""
