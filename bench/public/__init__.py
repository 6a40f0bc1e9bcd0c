"""A public server: many forums on PostgreSQL and two processes, then one account at its worst."""

from bench.public.report import run

__all__ = ["run"]
