"""The live heatmap and gaze traces. Imported only once the window is up, since pyqtgraph is slow to load."""

from collections import deque

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from app.analysis.heatmap import count_dwell, smooth
from app.storage.gaps import durations_ms
from app.tracking.sample import GazeSample
from app.ui.theme import FIRST, NEUTRAL, SECOND
from calibration.profile import Profile
from calibration.validation.quality import pixels_per_degree

TRACE_S = 10
ENLARGEMENT = 4


class LivePlots(pg.GraphicsLayoutWidget):
    def __init__(self, profile: Profile) -> None:
        pg.setConfigOptions(foreground=NEUTRAL, imageAxisOrder="row-major")
        super().__init__()
        self.setBackground(None)
        self.setAccessibleName("Live heatmap and gaze traces")
        self._screen, self._degree_px = (
            profile.screen,
            pixels_per_degree(profile.screen, profile.validation.distance_mm),
        )
        self._rows: deque[tuple[float, float, float]] = deque(maxlen=TRACE_S * 120)
        self._uncounted = 0
        self.dwell_ms = count_dwell(self._screen.size_px, np.empty((0, 2)), np.empty(0))
        self._image = pg.ImageItem(self.dwell_ms, levels=(0, 1), colorMap=pg.colormap.get("inferno"))
        self._image.setRect(QRectF(0, 0, *self._screen.size_px))
        view = self.addViewBox(
            row=0, col=0, lockAspect=True, invertY=True, enableMouse=False, enableMenu=False, defaultPadding=0
        )
        view.addItem(self._image)
        plot = self.addPlot(row=1, col=0, enableMenu=False, labels={"left": "pixels", "bottom": "seconds"})
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.setRange(xRange=(-TRACE_S, 0), yRange=(0, 1.3 * self._screen.size_px.max()))
        plot.addLegend(offset=(5, 1), verSpacing=-8, colCount=2)
        self._traces = [
            plot.plot(pen=pg.mkPen(colour, width=2), name=name, connect="finite")
            for name, colour in (("x", FIRST), ("y", SECOND))
        ]
        self.ci.layout.setRowStretchFactor(0, 5)
        self.ci.layout.setRowStretchFactor(1, 2)

    def restart(self) -> None:
        self._rows.clear()
        self._uncounted, self.dwell_ms = 0, np.zeros_like(self.dwell_ms)

    def add(self, sample: GazeSample) -> None:
        x, y = (np.nan, np.nan) if sample.point_px is None else sample.point_px
        self._rows.append((sample.time_ms, x, y))
        self._uncounted += 1

    def refresh(self) -> None:
        if not self._uncounted:
            return
        rows, new = np.array(self._rows), slice(-self._uncounted, None)
        self.dwell_ms += count_dwell(self._screen.size_px, rows[new, 1:], durations_ms(rows[:, 0])[new])
        self._uncounted = 0
        if self.isVisible():
            density = smooth(self.dwell_ms, self._screen.size_px, self._degree_px)
            fine = cv2.resize(density.astype(np.float32), None, fx=ENLARGEMENT, fy=ENLARGEMENT)
            self._image.setImage(fine, levels=(0, density.max() or 1), rect=(0, 0, *self._screen.size_px))
            for trace, values in zip(self._traces, rows[:, 1:].T, strict=True):
                trace.setData((rows[:, 0] - rows[-1, 0]) / 1000, values)
