"""Its place in version 0.1.0."""

from combat.drafting.questions import *  # noqa: F403
