"""The live heatmap and gaze traces. Imported only once the window is up, since pyqtgraph is slow to load."""

from collections import deque

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from app.analysis.heatmap import Heatmap, count_dwell, smooth
from app.storage.gaps import durations_ms
from app.tracking.sample import GazeSample
from app.ui.theme import FIRST, NEUTRAL, SECOND, stack
from app.ui.widgets.heatmap_view import HeatLegend, HeatmapView
from calibration.profile import Profile
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array

TRACE_S = 10
MAX_RATE_HZ = 120
HEATMAP_STRETCH = 7
TRACES_STRETCH = 2
MIN_TRACES_HEIGHT = 90
LEGEND_ROOM = 1.3
NO_POINT = np.full(2, np.nan)


class LivePlots(QWidget):
    """Takes every sample, and redraws only when it is told to `refresh`."""

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._size_px = profile.screen.size_px
        self._pixels_per_degree = pixels_per_degree(profile.screen, profile.validation.distance_mm)
        self._samples: deque[GazeSample] = deque(maxlen=TRACE_S * MAX_RATE_HZ)
        self._uncounted = 0
        self.dwell_ms = count_dwell(self._size_px, np.empty((0, 2)), np.empty(0))
        self.heatmap = HeatmapView("Live heatmap")
        plot = self._make_plot()
        self._traces = [
            plot.plot(pen=pg.mkPen(colour, width=2), name=name, connect="finite")
            for name, colour in (("Across", FIRST), ("Down", SECOND))
        ]
        column = stack(QVBoxLayout(self), self.heatmap, HeatLegend(), plot)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretchFactor(self.heatmap, HEATMAP_STRETCH)
        column.setStretchFactor(plot, TRACES_STRETCH)
        self._draw_heatmap()

    def restart(self) -> None:
        """Forget every sample so far."""
        self._samples.clear()
        self._uncounted = 0
        self.dwell_ms = np.zeros_like(self.dwell_ms)
        self._draw_heatmap()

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

    def _make_plot(self) -> pg.PlotWidget:
        pg.setConfigOptions(foreground=NEUTRAL)
        plot = pg.PlotWidget(background=None, enableMenu=False, labels={"left": "pixels", "bottom": "seconds"})
        plot.setAccessibleName("Live gaze traces")
        plot.setProperty("role", "clear")
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.setMinimumHeight(MIN_TRACES_HEIGHT)
        plot.setMouseEnabled(x=False, y=False)
        plot.hideButtons()
        plot.setRange(xRange=(-TRACE_S, 0), yRange=(0, LEGEND_ROOM * self._size_px.max()))
        plot.addLegend(offset=(5, 1), verSpacing=-8, colCount=2)
        return plot

    def _draw_heatmap(self) -> None:
        smoothed_ms = smooth(self.dwell_ms, self._size_px, self._pixels_per_degree)
        self.heatmap.show_heat(Heatmap(self._size_px, self.dwell_ms, smoothed_ms / (smoothed_ms.sum() or 1)))

    def _draw_traces(self, times_ms: Array, points_px: Array) -> None:
        seconds_from_now = (times_ms - times_ms[-1]) / 1000
        for trace, values_px in zip(self._traces, points_px.T, strict=True):
            trace.setData(seconds_from_now, values_px)
