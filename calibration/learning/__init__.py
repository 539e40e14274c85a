"""A calibration that keeps learning from known looks: dots, fixation crosses and clicks."""
