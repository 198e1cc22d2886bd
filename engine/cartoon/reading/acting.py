"""What each kind of direction shares: one character's part in a clause, and its objects."""

from __future__ import annotations

from dataclasses import dataclass

from ...problems import Where
from ...staging.props.model import Prop
from ..model import CAMERA, DOWN, PICTURE, UP, Side, Spot
from . import vocabulary as english
from .mentions import Mention
from .phrases import Phrase
from .story import Misfit, Story
from .things import prop_called
from .verbs import OBJECTS

SOMEONE = ("character", "pronoun", "each other")
SOMETHING = ("thing", "it")
NEAR = ("beside", "behind", "before")


@dataclass
class Part:
    who: str
    phrase: Phrase
    story: Story
    where: Where
    in_a_line: bool = False

    @property
    def side(self) -> Side | None:
        return english.SIDES.get(self.phrase.side or "")

    @property
    def opens_the_scene(self) -> bool:
        return not self.in_a_line and self.story.is_opening(self.who)

    def says(self, *words: str) -> bool:
        return not self.phrase.fillers.isdisjoint(words)

    def someone(self, *prepositions: str) -> str | None:
        mention = self.phrase.take(SOMEONE, prepositions)
        return self.story.character(mention, self.who) if mention else None

    def prop_of(self, mention: Mention) -> Prop | None:
        """What it would be, without making it one of the cartoon's things."""
        things = self.story.things
        if mention.kind == "it":
            return things.prop(self.story.seen[0]) if self.story.seen else None
        known = things.called(mention.noun)
        return things.prop(known[0].key) if known else prop_called(mention.noun)

    def thing(self, mention: Mention, brought: bool = False) -> str:
        return self.story.thing(mention, self.who, self.where, brought)

    def target(self, prepositions: tuple[str, ...]) -> str | None:
        """The character or thing that follows one of these, or that is the verb's own object."""
        phrase = self.phrase
        for kinds, name in ((SOMEONE, "character"), (SOMETHING, "thing")):
            direct = ("",) if phrase.verb in OBJECTS[name] or phrase.named else ()
            if mention := phrase.take(kinds, prepositions) or phrase.take(kinds, direct):
                if name == "thing":
                    return self.thing(mention)
                return self.story.character(mention, self.who)
        return None

    def aim(self, prepositions: tuple[str, ...]) -> str | None:
        """A target, or somewhere else to look or point."""
        phrase, story = self.phrase, self.story
        faced = (*prepositions, "") if phrase.kind == "face" else prepositions
        if phrase.take(("viewer",), (*faced, "in")):
            return CAMERA
        if picture := phrase.take(("picture",), faced):
            if story.shows_a_picture or not prop_called(picture.noun):
                return PICTURE
            return self.thing(picture)
        if phrase.take(("overhead",), faced):
            return UP
        ground = phrase.find(("ground",), ("at", "to"))
        if ground and english.amounts("seats")[ground.noun] == 0:
            phrase.mentions.remove(ground)
            return DOWN
        if phrase.take(("everyone",), faced):
            return None
        return self.target(prepositions)

    def spot(self, *prepositions: str) -> Spot:
        """By whatever is named after "next to", "behind" or one of these; or at a side."""
        share = english.SHARES.get(self.phrase.side or "")
        for way in ("behind", "before"):
            if self.phrase.find((*SOMEONE, *SOMETHING), (way,)):
                return Spot(self.target((way,)), way=way)
        return Spot(self.target(("beside", *prepositions, *["of"] * bool(share))), share)

    def door(self, *prepositions: str) -> str | None:
        """Where no door is named, "the doorway" is the place's own."""
        for mention in self.phrase.mentions:
            prop = self.prop_of(mention) if mention.kind in SOMETHING else None
            is_door = mention.kind == "doorway" or (prop is not None and prop.is_door)
            if is_door and mention.preposition in prepositions:
                self.phrase.mentions.remove(mention)
                return self.thing(mention if prop else Mention("thing", "door", article="the"))
        return None

    def needs_its_target(self, *prepositions: str) -> None:
        """Refuses "walks to the moon", where acting the rest would be a guess."""
        left = (it for it in self.phrase.mentions if it.preposition in prepositions)
        if mention := next(left, None):
            raise Misfit(f'"{mention.written}" is no character or thing that we know')
