"""What a user sees of the Review page."""

import time

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

# In the image, whose pixels are the screen's halved, each looks at their own point and then at the shared one.
ANNS_POINT = 200, 200
BOS_POINT = 700, 200
SHARED_POINT = 480, 450


def settle(page):
    QApplication.processEvents()
    while not page.is_settled:
        time.sleep(0.002)
        QApplication.processEvents()


def on_view(page, point_px, panel=0):
    settle(page)
    view = page.picture.view
    return view.stimulus_to_widget(view.panels()[panel]).map(QPointF(*point_px)).toPoint()


def colour_at(page, point_px, panel=0):
    place = on_view(page, point_px, panel)
    return page.picture.view.grab().toImage().pixelColor(place)


def is_hot(page, point_px, panel=0):
    """The pictures are grey."""
    return colour_at(page, point_px, panel).saturation() > 90


def listed_areas(page):
    names = page.editing.areas.names
    return [names.item_at(row).text(0) for row in range(names.topLevelItemCount())]


def cells_of(page, tab, table=0):
    """Brings a tab to the front, and gives the rows of one of its tables by their titles."""
    page.tabs.setCurrentWidget(tab)
    settle(page)
    view = tab.tables[table]
    model = view.model()
    titles = [model.headerData(column, view.horizontalHeader().orientation()) for column in range(model.columnCount())]
    return [
        {title: model.index(row, column).data() for column, title in enumerate(titles)}
        for row in range(model.rowCount())
    ]
