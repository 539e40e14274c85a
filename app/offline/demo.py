"""A profile of the demo's person, made with nobody watching."""

from app.offline.calibrate import calibrate_footage
from app.sources.demo import REACTION_FRAMES, DemoCamera
from calibration.layout import CALIBRATION_TARGETS
from calibration.profile import Profile
from models.geometry import Array
from models.network import GazeNetwork

FRAMES_PER_TARGET = 4


def calibrate_demo(network: GazeNetwork) -> Profile:
    """Show them the nine targets, as fast as they can be filmed."""
    camera = DemoCamera(paced=False)
    frames = []
    targets_px: dict[int, Array] = {}
    for target in CALIBRATION_TARGETS:
        camera.show_target(tuple(target))
        frames += [camera.read() for _ in range(2 * REACTION_FRAMES)]
        targets_px |= {frame.number: target * camera.screen.size_px for frame in frames[-FRAMES_PER_TARGET:]}
    return calibrate_footage(frames, targets_px, camera.screen, network)
