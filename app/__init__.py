"""The product: capture, tracking, recording, analysis, the command line and the window.

Each folder is one job, and uses only those below it in the order that docs/architecture.md gives.
"""
