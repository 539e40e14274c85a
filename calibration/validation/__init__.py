"""How good a calibration is, measured at targets that its fit never saw."""
