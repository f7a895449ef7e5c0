"""What a lesson shows: each thing as HTML for the notebook, and as plain text for the tests."""

from workshop.display.exchange import event, exchange
from workshop.display.listings import code, data, diff, token
from workshop.display.tables import table
from workshop.display.view import View, note, picture

__all__ = ["View", "code", "data", "diff", "event", "exchange", "note", "picture", "table", "token"]
