"""Whether a tournament's draw, seats and prizes are ones that it could have had."""

from characters.sheets.reading import Sheets
from combat.tournaments.prizes import Award, Prize
from combat.tournaments.rules.draw import dice_for, has_empty_pair, slots_drawn
from combat.tournaments.rules.formats import FEWEST, FORMATS
from forumfight.archive import rows
from forumfight.archive.sheet_checks import impossible
from forums.errors import refusals_at
from forums.records import load


class TournamentCheck:
    def __init__(self, row: rows.TournamentRow, sheets: Sheets) -> None:
        load(list[Prize], row.prizes, at="prizes")
        self.row, self.sheets, self.format = row, sheets, FORMATS[row.kind]
        self.seats: list[rows.SeatRow] = []

    def seat(self, seat: rows.SeatRow) -> None:
        if not seat.number == len(self.seats) + 1 <= self.format.most:
            raise impossible("number", seat.number)
        if seat.place is not None and not 1 <= seat.place <= self.format.most:
            raise impossible("place", seat.place)
        for name in ("character", "slot"):
            if any(getattr(each, name) == getattr(seat, name) for each in self.seats):
                raise impossible(name, getattr(seat, name))
        award = None if seat.award is None else load(Award, seat.award, at="award")
        # Those of a system that the forum has left are never read again.
        if award and award.prize.title in self.sheets.system.prize_titles:
            with refusals_at("award.builds"):
                for build in award.builds or ():
                    self.sheets.load(build)
        self.seats.append(seat)

    def close(self) -> None:
        count, faces = len(self.seats), self.row.draw
        by_slot, filled = (
            {each.slot: each.number for each in self.seats},
            self.format.filled_slots(count),
        )
        slots = [by_slot.get(slot) for slot in range(len(filled))]
        if count < FEWEST or max(by_slot) >= len(slots) or has_empty_pair(slots):
            raise impossible("slot", list(by_slot))
        dice = dice_for(count)
        could_roll = len(faces) == len(dice) and all(
            1 <= face <= sides for face, sides in zip(faces, dice, strict=True)
        )
        if faces and not (could_roll and slots_drawn(faces, filled) == slots):
            raise impossible("draw", faces)
