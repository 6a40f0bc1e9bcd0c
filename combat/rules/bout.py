"""Its place in version 0.1.0."""

from combat.rules.resolver import BaseRoundResolver

BaseBout = BaseRoundResolver
