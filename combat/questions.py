"""Its place in version 0.1.0."""

from combat.drafting.controls import *  # noqa: F403
from combat.drafting.fields import *  # noqa: F403
from combat.drafting.questions import *  # noqa: F403
