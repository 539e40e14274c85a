"""Runs MediaPipe's models. This is the only file that imports it.

The version is pinned: 0.10.21 is the last with the face models inside the wheel, so nothing is
downloaded, and releases from 0.10.35 send usage data with no way to refuse.
"""

import sys
from pathlib import Path
from typing import Any

from models.errors import UserError
from models.face_box import FaceBox
from models.geometry import Image, image_size


class Graph:
    """A MediaPipe graph with the input stream `image`, perhaps another called `box`, and the output stream `found`.

    It runs on the calling thread, since the usual wrapper and thread pool cost a sixth of the time.
    """

    def __init__(self, config: str) -> None:
        """Start the graph that `config` describes in MediaPipe's text format."""
        # Imported here because it takes seconds, and most commands never need it.
        import mediapipe
        from mediapipe.framework.formats.rect_pb2 import NormalizedRect

        package = Path(mediapipe.__file__).parent
        if sys.platform == "win32" and not str(package).isascii():
            raise UserError("MediaPipe needs a folder whose whole path has only English letters, as the README shows.")
        mediapipe.resource_util.set_resource_dir(str(package.parent))
        self._mediapipe = mediapipe
        self._rectangle_type = NormalizedRect
        self._graph = mediapipe.CalculatorGraph(graph_config=config + 'executor { type: "ApplicationThreadExecutor" }')
        self._timestamp = 0
        # The callback holds the list and not `self`, since Python cannot collect a cycle through the graph.
        outputs: list[Any] = []
        self._outputs = outputs
        self._graph.observe_output_stream("found", lambda _, packet: outputs.append(packet))
        self._graph.start_run()

    def run_for_messages(self, rgb: Image) -> list[Any]:
        """The protocol buffer messages that the graph lists for an image."""
        packet = self._run(rgb)
        return [] if packet is None else self._mediapipe.packet_getter.get_proto_list(packet)

    def run_for_bytes(self, rgb: Image, box: FaceBox) -> bytes | None:
        """The one message that the graph gives for a box in an image, still serialised. None if it gives none."""
        packet = self._run(rgb, box)
        # The public getter would parse it, which takes longer than the caller needs to read the bytes.
        return None if packet is None else self._mediapipe.packet_getter._packet_getter._get_serialized_proto(packet)

    def close(self) -> None:
        """Stop the graph."""
        self._graph.close()

    def _run(self, rgb: Image, box: FaceBox | None = None) -> Any:
        create = self._mediapipe.packet_creator
        read_only = rgb.view()
        read_only.flags.writeable = False  # MediaPipe then reads it in place.
        packets = {"image": create.create_image_frame(read_only, image_format=self._mediapipe.ImageFormat.SRGB)}
        if box:
            packets["box"] = create.create_proto(self._to_rectangle(box, rgb))
        self._timestamp += 1
        for stream, packet in packets.items():
            self._graph.add_packet_to_input_stream(stream, packet.at(self._timestamp))
        self._graph.wait_until_idle()
        return self._outputs.pop() if self._outputs else None

    def _to_rectangle(self, box: FaceBox, image: Image) -> Any:
        """MediaPipe measures in shares of the image from its edge, and we in pixels from the first pixel's centre."""
        width, height = image_size(image)
        return self._rectangle_type(
            x_center=(box.x_px + 0.5) / width,
            y_center=(box.y_px + 0.5) / height,
            width=box.side_px / width,
            height=box.side_px / height,
            rotation=box.roll,
        )
