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
from models.geometry import Array

TRACE_S = 10
MAX_RATE_HZ = 120
ENLARGEMENT = 4
"""The heatmap's cells are drawn this much finer than they are counted, so that they do not show as squares."""
LEGEND_ROOM = 1.3
NO_POINT = np.full(2, np.nan)


class LivePlots(pg.GraphicsLayoutWidget):
    """Takes every sample, and redraws only when it is told to `refresh`."""

    def __init__(self, profile: Profile) -> None:
        pg.setConfigOptions(foreground=NEUTRAL, imageAxisOrder="row-major")
        super().__init__()
        self.setBackground(None)
        self.setAccessibleName("Live heatmap and gaze traces")
        self._size_px = profile.screen.size_px
        self._pixels_per_degree = pixels_per_degree(profile.screen, profile.validation.distance_mm)
        self._samples: deque[GazeSample] = deque(maxlen=TRACE_S * MAX_RATE_HZ)
        self._uncounted = 0
        self.dwell_ms = count_dwell(self._size_px, np.empty((0, 2)), np.empty(0))
        self._heatmap = self._add_heatmap()
        self._traces = self._add_traces()
        self.ci.layout.setRowStretchFactor(0, 5)
        self.ci.layout.setRowStretchFactor(1, 2)

    def restart(self) -> None:
        """Forget every sample so far."""
        self._samples.clear()
        self._uncounted = 0
        self.dwell_ms = np.zeros_like(self.dwell_ms)

    def add(self, sample: GazeSample) -> None:
        """Take a sample, which the next `refresh` counts."""
        self._samples.append(sample)
        self._uncounted += 1

    def refresh(self) -> None:
        """Count the new samples into the heatmap and, if the plots are on show, redraw them."""
        if not self._uncounted:
            return
        times_ms = np.array([sample.time_ms for sample in self._samples])
        points_px = np.array([NO_POINT if sample.point_px is None else sample.point_px for sample in self._samples])
        new = slice(-self._uncounted, None)
        self.dwell_ms += count_dwell(self._size_px, points_px[new], durations_ms(times_ms)[new])
        self._uncounted = 0
        if self.isVisible():
            self._draw_heatmap()
            self._draw_traces(times_ms, points_px)

    def _add_heatmap(self) -> pg.ImageItem:
        heatmap = pg.ImageItem(self.dwell_ms, levels=(0, 1), colorMap=pg.colormap.get("inferno"))
        heatmap.setRect(QRectF(0, 0, *self._size_px))
        view = self.addViewBox(
            row=0, col=0, lockAspect=True, invertY=True, enableMouse=False, enableMenu=False, defaultPadding=0
        )
        view.addItem(heatmap)
        return heatmap

    def _add_traces(self) -> list[pg.PlotDataItem]:
        plot = self.addPlot(row=1, col=0, enableMenu=False, labels={"left": "pixels", "bottom": "seconds"})
        plot.setMouseEnabled(x=False, y=False)
        plot.hideButtons()
        plot.setRange(xRange=(-TRACE_S, 0), yRange=(0, LEGEND_ROOM * self._size_px.max()))
        plot.addLegend(offset=(5, 1), verSpacing=-8, colCount=2)
        return [
            plot.plot(pen=pg.mkPen(colour, width=2), name=axis, connect="finite")
            for axis, colour in (("x", FIRST), ("y", SECOND))
        ]

    def _draw_heatmap(self) -> None:
        density = smooth(self.dwell_ms, self._size_px, self._pixels_per_degree)
        fine = cv2.resize(density.astype(np.float32), None, fx=ENLARGEMENT, fy=ENLARGEMENT)
        self._heatmap.setImage(fine, levels=(0, density.max() or 1), rect=(0, 0, *self._size_px))

    def _draw_traces(self, times_ms: Array, points_px: Array) -> None:
        seconds_from_now = (times_ms - times_ms[-1]) / 1000
        for trace, values_px in zip(self._traces, points_px.T, strict=True):
            trace.setData(seconds_from_now, values_px)
