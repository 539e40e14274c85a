"""Builds and evaluates the models. Nothing in the app imports this package.

Each folder is one job, and imports only from those in the rows below its own:

    cli                                   the `gaze-train` command
    are_net, reconstruction, assets       the two papers' experiments; the generic face and the demo
    evaluate, fitting                     the tracker's accuracy; the training loop
    augment                               what a webcam does to a clean rendered eye
    datasets, network                     labelled pairs of eye patches; ARE-Net in PyTorch
    render, terminal                      simulated people; tables and progress bars
"""
