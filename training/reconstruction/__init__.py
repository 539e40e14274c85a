"""Yu, Zhou and Wu (CVPR 2016) as an experiment, round the calibration's own code. See docs/reconstruction.md.

An exemplar is a training frame: an appearance, which is a few numbers that describe the eye, and the gaze that goes
with it. A query is an appearance whose gaze is wanted.
"""
