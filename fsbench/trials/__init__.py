"""One seeded search on a table: its conditions, its rows and model, and what is measured afterwards."""
