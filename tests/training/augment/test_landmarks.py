import numpy as np

from models.landmarks import EYE_CORNERS
from models.normalize import DISTANCE_MM, FOCAL_PX, EyeView
from training.augment.landmarks import crop_offsets_px


def test_the_crop_is_moved_with_the_gaze_as_mediapipe_moves_it(desk, samples):
    measured_px = []
    modelled_px = []
    for sample in samples["calibration"]:
        scene = desk.scene(sample.target_px)
        # The tip of the nose takes out the head's small sway, which differs from the scene's.
        landmarks_px = sample.face.landmarks_px[:, :2] - sample.face.landmarks_px[4, :2]
        views = [EyeView.facing(scene.eye_centre_mm(eye), scene.head_rotation) for eye in (0, 1)]
        gaze = np.array([view.angles(scene.gaze(eye)) for eye, view in enumerate(views)])
        patch_px_per_frame_px = FOCAL_PX / DISTANCE_MM * desk.seat_mm[2] / desk.camera.focal_px
        measured_px.append(landmarks_px[EYE_CORNERS].mean(axis=(0, 1)) * patch_px_per_frame_px)
        modelled_px.append(crop_offsets_px(gaze, np.zeros_like(gaze)).mean(axis=0))
    for axis in (0, 1):
        slope, _ = np.polyfit(np.array(modelled_px)[:, axis], np.array(measured_px)[:, axis], 1)
        assert 0.4 < slope < 1.4
