"""Face landmarks. This is the only file that knows MediaPipe.

The version is pinned: 0.10.21 is the last with the face models inside the wheel, so nothing is
downloaded, and releases from 0.10.35 send usage data with no way to refuse.
"""

import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from models.errors import UserError
from models.geometry import Array, Image, image_size

LANDMARK_COUNT = 478

# Face Mesh's numbers for the parts of the eyes. Each has a row for the person's left eye and then their right.
EYE_CORNERS = np.array([[362, 263], [133, 33]])
"""The inner corner and then the outer."""
IRISES = np.array([range(473, 478), range(468, 473)])
UPPER_LIDS = np.array([[385, 386, 387], [158, 159, 160]])
LOWER_LIDS = np.array([[380, 374, 373], [153, 145, 144]])

FOREHEAD = 10, 151, 9, 8, 109, 338, 108, 337, 67, 297, 69, 299, 103, 332, 104, 333, 54, 284
NOSE = 168, 6, 197, 195, 5, 4, 1, 122, 351, 196, 419, 3, 248, 45, 275, 188, 412, 198, 420
TEMPLES = 21, 251, 162, 389, 127, 356, 234, 454, 139, 368, 34, 264, 227, 447
CHEEKBONES = 116, 345, 117, 346, 118, 347, 119, 348, 100, 329, 47, 277, 123, 352
RIGID = np.array([*FOREHEAD, *NOSE, *TEMPLES, *CHEEKBONES])
"""The landmarks that neither gaze nor speech moves."""

GRAPH = "modules/face_landmark/face_landmark_front_cpu.binarypb"
SETTLING_PASSES = 3
"""Extra passes over a newly found face. It is cropped loosely at first, which is worth degrees of gaze."""
REACH = 1.1
"""The graph follows a face in a square 1.5 times its size. At any roll, that reaches under this many sizes."""

SERIALISED_LANDMARK = np.dtype(
    {"names": ["x", "y", "z"], "formats": ["<f4", "<f4", "<f4"], "offsets": [3, 8, 13], "itemsize": 17}
)
"""One entry of a serialised NormalizedLandmarkList. Reading it so is far quicker than 1,434 attribute look-ups."""

Region = tuple[slice, slice]
"""The rows and columns of part of an image."""


class Landmarker:
    """Finds one face's landmarks: (478, 3) in pixels, with each one's relative depth as the third column.

    It runs Face Mesh's graph on the calling thread, since the usual wrapper and thread pool cost a sixth of the time.
    """

    def __init__(self) -> None:
        # Imported here because it takes seconds, and the numbers above are needed without it.
        import mediapipe
        from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig

        package = Path(mediapipe.__file__).parent
        if sys.platform == "win32" and not str(package).isascii():
            raise UserError("MediaPipe needs a folder whose whole path has only English letters, as the README shows.")
        mediapipe.resource_util.set_resource_dir(str(package.parent))
        config = CalculatorGraphConfig.FromString((package / GRAPH).read_bytes())
        config.executor.add(type="ApplicationThreadExecutor")

        self._mediapipe = mediapipe
        self._graph = mediapipe.CalculatorGraph(graph_config=config)
        self._rgb: Image = np.empty(0, np.uint8)
        self._last_px: Array | None = None
        self._timestamp = 0
        # The callback holds the list and not `self`, since Python cannot collect a cycle through the graph.
        outputs: list[Any] = []
        self._outputs = outputs
        self._graph.observe_output_stream("multi_face_landmarks", lambda _, packet: outputs.append(packet))
        self._start_graph()

    def follow(self, image: Image) -> Array | None:
        """The landmarks in a BGR video frame, starting from where the face last was. None if there is no face."""
        serialised = None
        if self._last_px is not None:
            self._convert_colours(image, _surroundings(self._last_px))
            serialised = self._run_graph()
        if not serialised:
            serialised = self._search_whole_image(image)
        self._last_px = _to_pixels(serialised, image) if serialised else None
        return self._last_px

    def find(self, image: Image) -> Array | None:
        """The landmarks in a BGR still, which owe nothing to earlier images. None if there is no face."""
        if self._last_px is not None:
            self._graph.close()
            self._start_graph()
        return self.follow(image)

    def close(self) -> None:
        """Stop the graph."""
        self._graph.close()

    def _start_graph(self) -> None:
        self._last_px = None
        self._timestamp = 0
        packets = self._mediapipe.packet_creator
        settings = {
            "num_faces": packets.create_int(1),
            "with_attention": packets.create_bool(True),
            "use_prev_landmarks": packets.create_bool(True),
        }
        self._graph.start_run(settings)

    def _search_whole_image(self, image: Image) -> bytes | None:
        self._convert_colours(image, np.s_[:, :])
        for _ in range(1 + SETTLING_PASSES):
            serialised = self._run_graph()
            if not serialised:
                return None
        return serialised

    def _convert_colours(self, image: Image, region: Region) -> None:
        """Bring `region` of the RGB copy up to date. Converting all of a large frame would be slow."""
        if self._rgb.shape != image.shape:
            self._rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        elif image[region].size:
            cv2.cvtColor(image[region], cv2.COLOR_BGR2RGB, self._rgb[region])

    def _run_graph(self) -> bytes | None:
        """The serialised landmarks of the face in the RGB copy."""
        mediapipe = self._mediapipe
        rgb = self._rgb.view()
        rgb.flags.writeable = False  # MediaPipe then reads it in place.
        packet = mediapipe.packet_creator.create_image_frame(rgb, image_format=mediapipe.ImageFormat.SRGB)
        self._timestamp += 1
        self._graph.add_packet_to_input_stream("image", packet.at(self._timestamp))
        self._graph.wait_until_idle()
        if not self._outputs:
            return None
        # The public getter would parse what we read as bytes.
        faces = mediapipe.packet_getter._packet_getter._get_serialized_proto_list(self._outputs.pop())
        return faces[0] if faces else None


def _to_pixels(serialised: bytes, image: Image) -> Array:
    """MediaPipe measures in shares of the image from its edge, and we in pixels from the first pixel's centre."""
    shares: Array = np.frombuffer(serialised, SERIALISED_LANDMARK, LANDMARK_COUNT)
    width, height = image_size(image)
    return np.column_stack([shares["x"] * width - 0.5, shares["y"] * height - 0.5, shares["z"] * width])


def _surroundings(landmarks_px: Array) -> Region:
    """The part of the next frame that the graph will look at."""
    left, top, width, height = cv2.boundingRect(landmarks_px[:, :2].astype(np.float32))
    reach = round(REACH * max(width, height))

    def around(middle: int) -> slice:
        return slice(max(middle - reach, 0), max(middle + reach, 0))

    return around(top + height // 2), around(left + width // 2)
