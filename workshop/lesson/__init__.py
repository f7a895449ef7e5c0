"""What a lesson's cells import. docs/writing-a-lesson.md describes it."""

from workshop.lesson.lesson import Lesson
from workshop.lesson.showing import result, show, table, watch
from workshop.wire import LEGACY, MODERN, reply

__all__ = ["LEGACY", "MODERN", "Lesson", "reply", "result", "show", "table", "watch"]
