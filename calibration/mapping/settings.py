"""Every setting of the gaze mapper, in one record. The geometry's physical priors are in `priors.py`.

The values were chosen on the data that docs/accuracy.md names. The app always uses the defaults, and
`gaze-train evaluate --ablate` changes one at a time.
"""

from dataclasses import dataclass

from calibration.mapping.reconstruction import Reconstruction


@dataclass(frozen=True)
class RefinementSettings:
    """The prior of `refinement.py`. Spreads are standard deviations, and lengths are over the eyes' distance."""

    offset_spread: float = 0.02
    head_slope: float = 0.2
    position_slope: float = 0.6
    eye_part_slope: float = 1.3
    cue_slope: float = 0.3
    appearance_slope: float = 0.11
    """These five are the spreads of the residual's slope along each trait of that kind."""
    local_spread: float = 0.07
    head_reach: float = 0.2
    position_reach: float = 0.2
    appearance_reach: float = 2.5
    """Frames whose traits differ by one of these three share about a third of their local residual."""
    drift_spread: float = 0.02
    drift_time_ms: float = 120_000.0
    jump_spread: float = 0.06
    target_noise: float = 0.014
    """Of one calibration target, with all its frames."""
    feature_weight: float = 0.3
    """The spread of the network's features among the traits, where the downsampled patches have about 1."""
    reconstruction_share: float = 0.4
    """How much of the reconstruction's correction is made before the refinement, which then has less to do."""


@dataclass(frozen=True)
class MapperSettings:
    """How a calibration is fitted and applied."""

    # Which parts take part.
    fits_face_shape: bool = True
    """Whether the head's pose is measured against the person's own face, and not the generic one."""
    fits_monocular_offsets: bool = True
    """Whether to measure, and take out, the shift in one eye's gaze that comes from hiding the other."""
    corrects_appearance: bool = True
    """Whether the reconstruction corrects the geometry's points."""
    refines: bool = True
    """Whether the refinement corrects what is left. Without it, nothing is learned from known looks."""

    # Fitting the geometry (fit.py).
    target_noises_mm: tuple[float, ...] = (5.0, 10.0, 20.0, 40.0)
    """The errors of a whole target that are tried on each axis: from a clean calibration's to a sloppy one's."""
    gain_loosenesses: tuple[float, ...] = (0.5, 1.0)
    """The factors that are tried on the spreads of the gains' priors."""
    disagreement_allowance: float = 3.0
    """How many times more the two eyes' points may differ from each other than their fused point from the target."""
    temperature: float = 4.0
    """Above 1, the average over candidate fits is flatter than their likelihoods, which rest on only a few targets."""
    frame_rejection_sigmas: float = 4.5
    """A frame this far from its target's other frames gets no weight."""
    target_rejection_sigmas: float = 8.0
    """A frame this far from the fit gets no weight. It is wider, because a whole target is dear to lose."""
    min_scatter_mm: float = 12.0
    """A floor on those sigmas, about 1° at an arm's length, so that a clean calibration loses no good frames."""

    # Correcting by appearance (appearance.py and embedding.py).
    network_feature_weight: float = 0.5
    """The weight of the network's features in an appearance, where the downsampled patches have 1."""
    dimensions: int = 30
    """The principal components that are kept, as in the paper's smaller feature."""
    exemplars_per_group: int = 4
    """Each target's frames are averaged into this many exemplars, which lowers noise and keeps some variety."""
    neighbour_groups: int = 9
    """How many targets' exemplars rebuild a frame. All take part after nine targets, and the nearest after more."""
    ridge: float = 0.002
    """Keeps the Gram matrix invertible. Each exemplar's ridge is this over its share of the total weight."""
    metric_shrinkage: float = 0.02
    """The pull of the learned metric toward the Euclidean one, since a calibration has few targets."""
    reconstruction: Reconstruction = Reconstruction(gaze_width=0.5, appearance_width=0.25, balance=0.02)
    """The paper's σ₁, σ₂ and λ, for gazes and appearances that are scaled to a variance of one."""
    handover_mean: float = 0.5
    """The prior share of the eyes' part that the reconstruction takes over: neither estimate is favoured."""
    handover_spread: float = 0.2
    """That prior's standard deviation, so that a calibration can move the share but seldom to 0 or 1."""
    fade_head_deg: float = 10.0
    """The correction is halved when the head is turned this far from every exemplar, or a fifth nearer or farther."""
    fade_gaze_mm: float = 150.0
    """It is also halved when the eyes turn this far beyond every exemplar, as in a look off the screen."""

    refinement: RefinementSettings = RefinementSettings()

    # Judging a frame (mapper.py).
    blink_share: float = 0.7
    """Eyes are blinking below this share of the narrowest opening with which the person looked at a target."""
    min_familiarity: float = 0.4
    """Below this the head has left the calibrated range. It is reached about 12° from every calibrated pose."""
    misfit_allowance: float = 1.5
    """Talking and turning leave the landmarks' misfit within this many times the calibration's."""
    covered_misfit_mm: float = 0.8
    """A misfit this far beyond that allowance halves the confidence, and marks a face that is partly covered."""
    harder_to_read_ratio: float = 1.15
    """The picture has got worse if both eyes' expected errors have grown by this factor."""
    dimmer_ratio: float = 0.45
    """So it has if their contrast has fallen to this share, which an adapted network may not notice."""
    hidden_ratio: float = 1.4
    """An eye is half hidden when its expected error has grown this many times more than the other's."""
    hidden_sharpness: float = 12.0
    """The exponent of that change. It is steep, so that two eyes that can both be seen are left alone."""


DEFAULT_SETTINGS = MapperSettings()
