"""The deck for the core: one HTML file, made from the notebooks as they are stored."""

from workshop.slides.page import write_deck

__all__ = ["write_deck"]
