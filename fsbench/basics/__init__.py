"""What every part uses: array types, errors, settings, seeds and wording."""
