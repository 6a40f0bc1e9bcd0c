"""Its place in version 0.1.0."""

from combat.drafting.preview import RoundPreview

Worksheet = RoundPreview
