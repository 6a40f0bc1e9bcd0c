"""The largest requests that the limits allow, each sent to a server that has just started."""

from bench.largest.report import run

__all__ = ["run"]
