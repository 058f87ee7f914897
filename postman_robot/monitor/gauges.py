"""The panel's smaller widgets. Each shows text as it is written, never as markup."""

from collections.abc import Sequence
from typing import Any

from python_qt_binding.QtCore import QPointF, QRectF, Qt
from python_qt_binding.QtGui import QColor, QPainter, QPen, QPolygonF
from python_qt_binding.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLabel,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from postman_robot.monitor.building import COLOURS
from postman_robot.monitor.feed import Feed
from postman_robot.monitor.wording import clock

LEVEL_COLOURS = {"ok": "#1b8a4b", "warning": "#b36b00", "error": "#c62828", "stale": "#5f6368"}
ALIGN = Qt.AlignmentFlag


class Line(QLabel):
    """One line of plain text, which never widens the window."""

    def __init__(self, style: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._style = style

    def say(self, text: str, level: str = "ok") -> None:
        """Show `text`. The level's colour takes the place of {} in the style."""
        self.setText(text)
        if (style := self._style.format(LEVEL_COLOURS[level])) != self.styleSheet():
            self.setStyleSheet(style)


class Bar(QWidget):
    """A share from 0 to 1, with a caption."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self._share, self._level = "", 0.0, "stale"
        self.setFixedHeight(self.fontMetrics().height() + 8)

    def say(self, text: str, share: float, level: str) -> None:
        """Show a new value."""
        if (text, share, level) != (self.text, self._share, self._level):
            self.text, self._share, self._level = text, share, level
            self.update()

    def paintEvent(self, event: Any) -> None:
        painter, box, colour = (
            QPainter(self),
            QRectF(self.rect()),
            QColor(LEVEL_COLOURS[self._level]),
        )
        colour.setAlpha(110)
        painter.fillRect(box, self.palette().base())
        painter.fillRect(QRectF(0, 0, box.width() * self._share, box.height()), colour)
        painter.drawText(box, ALIGN.AlignCenter, self.text)
        painter.end()


class Table(QTableWidget):
    """Rows of text. The column `stretch` takes the spare width."""

    def __init__(self, headers: Sequence[str], stretch: int, numbers: Sequence[int] = ()) -> None:
        super().__init__(0, len(headers))
        self._numbers = numbers
        self._shown: list[tuple[Sequence[str], str]] = []
        self.setHorizontalHeaderLabels(headers)
        self.horizontalHeader().setDefaultSectionSize(
            10 * self.fontMetrics().averageCharWidth() + 8
        )
        self.horizontalHeader().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setShowGrid(False)
        self.setWordWrap(False)

    def fill(self, rows: list[tuple[Sequence[str], str]]) -> None:
        """Show each row's cells, tinted with its colour if it has one."""
        self.setRowCount(len(rows))
        for row, (cells, colour) in enumerate(rows):
            if self._shown[row : row + 1] == [(cells, colour)]:
                continue
            tint = QColor(colour or "white")
            tint.setAlpha(80 if colour else 0)
            for column, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setBackground(tint)
                if column in self._numbers:
                    item.setTextAlignment(ALIGN.AlignRight | ALIGN.AlignVCenter)
                self.setItem(row, column, item)
        self._shown = rows


class CostChart(QWidget):
    """The cost a second over the last minutes, and its mean as a dashed line."""

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self.setMinimumHeight(80)

    def paintEvent(self, event: Any) -> None:
        painter, costs, status = QPainter(self), self._feed.costs, self._feed.status
        painter.fillRect(self.rect(), self.palette().base())
        if costs:
            box, line = QRectF(self.rect()).adjusted(6, 3, -6, -3), self.fontMetrics().height()
            span_s = max(60.0, costs[-1][0] - costs[0][0])
            caption = "Cost {cost_now:.1f} now, {cost:.1f} mean".format(**status)
            painter.drawText(box, ALIGN.AlignLeft, caption)
            painter.drawText(box, ALIGN.AlignRight, f"last {clock(span_s)}")
            box.setTop(box.top() + line + 2)
            per_s = box.width() / span_s
            per_cost = box.height() / max(1.0, status["cost"], *(cost for _, cost in costs))
            right, bottom, now = box.right(), box.bottom(), costs[-1][0]
            painter.setPen(QPen(QColor("grey"), 1, Qt.PenStyle.DashLine))
            mean = bottom - status["cost"] * per_cost
            painter.drawLine(QPointF(box.left(), mean), QPointF(right, mean))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(COLOURS["office"]))
            points = [QPointF(right - (now - t) * per_s, bottom - c * per_cost) for t, c in costs]
            painter.drawPolyline(QPolygonF(points))
        painter.end()
