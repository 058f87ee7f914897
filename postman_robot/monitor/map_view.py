"""The panel's map: places and their letters, and the robot with its rings and route."""

import math
from typing import Any

from python_qt_binding.QtCore import QPointF, QRectF, Qt, Signal
from python_qt_binding.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPolygonF
from python_qt_binding.QtWidgets import QWidget

from postman_robot.monitor.building import COLOURS, UNMAPPED, Building, Spot
from postman_robot.monitor.feed import Feed

SHOWN_RANGE_M, NEAR_M, PICK_PIXELS, MOST_ZOOM = 3.0, 0.3, 20, 40.0
CENTRED, NO_PEN = Qt.AlignmentFlag.AlignCenter, Qt.PenStyle.NoPen


class MapView(QWidget):
    """The wheel zooms, a drag pans, a double click shows it all, and a click picks a place."""

    picked = Signal(str)

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.setMinimumSize(260, 200)
        self._feed, self._zoom, self._pan = feed, 1.0, QPointF()
        self._dragged_from = QPointF()
        self._backdrop, self._backdrop_shows = QPixmap(), None
        self._building: Building | None = None

    def to_screen(self, x: float, y: float) -> QPointF:
        """Return the pixel of a point on the map."""
        left, right, bottom, top = self._extent()
        offset = QPointF(x - (left + right) / 2, (bottom + top) / 2 - y) * self._scale()
        return QRectF(self.rect()).center() + self._pan + offset

    def wheelEvent(self, event: Any) -> None:
        zoom = min(max(self._zoom * 1.002 ** event.angleDelta().y(), 1.0), MOST_ZOOM)
        cursor = event.position() - QRectF(self.rect()).center()
        self._pan = cursor + (self._pan - cursor) * (zoom / self._zoom) if zoom > 1 else QPointF()
        self._zoom = zoom

    def mousePressEvent(self, event: Any) -> None:
        self._dragged_from = at = QPointF(event.pos())
        places = self._feed.building.places if self._feed.building else ()
        gaps = [((self.to_screen(p.x, p.y) - at).manhattanLength(), p.name) for p in places]
        if gaps and min(gaps)[0] <= PICK_PIXELS:
            self.picked.emit(min(gaps)[1])

    def mouseMoveEvent(self, event: Any) -> None:
        self._pan += QPointF(event.pos()) - self._dragged_from
        self._dragged_from = QPointF(event.pos())

    def mouseDoubleClickEvent(self, event: Any) -> None:
        self._zoom, self._pan = 1.0, QPointF()

    def paintEvent(self, event: Any) -> None:
        feed = self._feed
        if feed.building:
            self._prepare_backdrop(feed.building)
        painter = QPainter(self)
        if not feed.building:
            painter.drawText(QRectF(self.rect()), CENTRED, "No map yet")
        else:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_route(painter, feed.building)
            if feed.pose:
                self._draw_robot(painter, feed.building.radius_m, *feed.pose)
            if not (feed.fresh("status") or feed.fresh("pose")):
                painter.fillRect(self.rect(), QColor(120, 120, 120, 150))
        painter.end()

    def _extent(self) -> tuple[float, float, float, float]:
        return self._feed.building.extent if self._feed.building else (0, 1, 0, 1)

    def _scale(self) -> float:
        left, right, bottom, top = self._extent()
        return float(
            self._zoom * min(self.width() / (right - left), self.height() / (top - bottom))
        )

    def _prepare_backdrop(self, building: Building) -> None:
        """Scaling the map and setting text are slow, so they are done only when they change."""
        waiting = self._feed.status.get("waiting_by_office", {})
        shows: Any = building, self.width(), self.height(), self._zoom, QPointF(self._pan), waiting
        if shows == self._backdrop_shows:
            return
        if building != self._building:
            self._building, self._image = building, QImage.fromData(building.picture, "PNG")
        ratio = self.devicePixelRatioF()
        self._backdrop_shows, self._backdrop = shows, QPixmap(self.size() * ratio)
        self._backdrop.setDevicePixelRatio(ratio)
        self._backdrop.fill(QColor(UNMAPPED, UNMAPPED, UNMAPPED))
        painter, (left, right, bottom, top) = QPainter(self._backdrop), building.extent
        target = QRectF(self.to_screen(left, top), self.to_screen(right, bottom))
        shrunk = target.width() < 2 * self._image.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
        painter.drawImage(target, self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = self.font()
        font.setPointSizeF(8 if len(building.places) > 20 else 10)
        painter.setFont(font)
        taken = [self._draw_place(painter, p, waiting.get(p.name, 0)) for p in building.places]
        for place in sorted(building.places, key=lambda place: place.kind == "office"):
            self._draw_name(painter, place, taken)
        painter.end()

    def _draw_place(self, painter: QPainter, place: Spot, waiting: int) -> QRectF:
        text, metrics = str(waiting or ""), painter.fontMetrics()
        height = metrics.height() + 2 if text else 10
        box = QRectF(0, 0, max(height, metrics.horizontalAdvance(text) + 8), height)
        box.moveCenter(self.to_screen(place.x, place.y))
        rounding = height / 2 if place.kind == "office" else 1
        painter.setPen(QColor("white"))
        painter.setBrush(QColor(COLOURS[place.kind]))
        painter.drawRoundedRect(box, rounding, rounding)
        painter.drawText(box, CENTRED, text)
        return box

    def _draw_name(self, painter: QPainter, place: Spot, taken: list[QRectF]) -> None:
        """Put it above or below the place. With no room it is left out until the user zooms."""
        metrics, at = painter.fontMetrics(), self.to_screen(place.x, place.y)
        if not QRectF(self.rect()).contains(at):
            return
        text = metrics.elidedText(place.name, Qt.TextElideMode.ElideRight, 160)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
        for side in (-1, 1):
            box.moveCenter(at + QPointF(0, side * (box.height() + 2)))
            box.moveLeft(max(0.0, min(box.left(), self.width() - box.width())))
            if not any(map(box.intersects, taken)):
                taken.append(box)
                painter.fillRect(box, QColor(255, 255, 255, 190))
                painter.setPen(QColor("black"))
                painter.drawText(box, CENTRED, text)
                return

    def _draw_route(self, painter: QPainter, building: Building) -> None:
        painter.setPen(QPen(QColor(COLOURS["robot"]), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolyline(QPolygonF([self.to_screen(*point) for point in self._feed.route]))
        for place in building.places:
            if place.name == self._feed.status.get("errand"):
                painter.drawEllipse(self.to_screen(place.x, place.y), 13.0, 13.0)

    def _draw_robot(self, painter: QPainter, radius: float, x: float, y: float, yaw: float) -> None:
        feed, centre, scale = self._feed, self.to_screen(x, y), self._scale()
        painter.setPen(NO_PEN)
        if feed.fresh("sectors") and math.isfinite(yaw):
            step = 360 / max(1, len(feed.ranges))
            for i, metres in enumerate(feed.ranges):
                near, reach = metres < radius + NEAR_M, min(SHOWN_RANGE_M, metres) * scale
                painter.setBrush(QColor(220, 50, 40, 110) if near else QColor(240, 180, 40, 70))
                box = QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach)
                start = math.degrees(yaw) + (i - 0.46) * step
                painter.drawPie(box, round(16 * start), round(16 * 0.92 * step))
        size, has_heading = max(6.0, radius * scale), math.isfinite(yaw)
        current = feed.fresh("pose" if has_heading else "status")
        painter.setBrush(QColor(COLOURS["robot"] if current else "grey"))
        painter.setPen(QPen(QColor("white"), 2))
        painter.drawEllipse(centre, size, size)
        if has_heading:
            painter.drawLine(centre, centre + QPointF(math.cos(yaw), -math.sin(yaw)) * size)
        if not current:
            painter.setPen(QColor("black"))
            painter.drawText(centre + QPointF(size + 4, 4), "last known position")
