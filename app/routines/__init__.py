"""Whatever shows targets and collects frames: calibrations, validations and checks."""
