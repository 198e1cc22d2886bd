"""What the names in a block of a cartoon's JSON stand for: characters, things and places."""

from __future__ import annotations

from ....files.fields import Fields
from ....problems import Where, refuse
from ....timeline.scene import Light
from ... import model
from .. import vocabulary as english
from ..builder import CartoonBuilder, key_of, quoted
from ..scripts.prop_lists import thing_called
from ..scripts.speech import is_narrator
from ..settings import light_in
from ..things import prop_called

Setting = tuple[str, Light | None]
_AIMS = {"camera": model.CAMERA, "audience": model.CAMERA}
_NEW_AIMS = {"picture": model.PICTURE, "up": model.UP, "down": model.DOWN}


class Names:
    def __init__(self, builder: CartoonBuilder, places: dict[str, Setting], version: int) -> None:
        self.builder = builder
        self.places = places  # the cartoon's own names for places
        self.version = version
        self.place = ""  # where the scene is by now
        self.light: Light = "day"

    def move_to(self, fields: Fields, *names: str) -> model.Backdrop:
        """A new place is in daylight, unless it or a `time` says otherwise."""
        if name := fields.text(*names):
            own = self.places.get(key_of(name))
            self.place, light = own or setting_of(name, fields.at(*names), self.builder)
            self.light = light or "day"
        self.light = light_of(fields) or self.light
        return model.Backdrop(self.place, self.light)

    def character(self, name: str, where: Where) -> str:
        if not self.builder.known(name) and key_of(name) in english.EVERYONE_WORDS:
            return model.EVERYONE
        return self.builder.character(name, where)

    def who(self, fields: Fields) -> str:
        return self.character(fields.needed_text("who"), fields.at("who"))

    def speaker(self, fields: Fields) -> str:
        name = fields.needed_text("who")
        is_a_voice = is_narrator(name) and not self.builder.known(name)
        return model.NARRATOR if is_a_voice else self.who(fields)

    def listed(self, fields: Fields, *names: str) -> tuple[str, ...]:
        """Characters or things, as one name or a list."""
        is_a_list = isinstance(fields.raw(*names), list)
        items = fields.listed(*names) if is_a_list else [(fields.text(*names), fields.path(*names))]
        return tuple(self._either(str(name), Where(path=path)) for name, path in items if name)

    def target(self, fields: Fields, *names: str) -> str | None:
        """A character, a thing, or somewhere else to look."""
        if not (name := fields.text(*names)):
            return None
        is_own = self.builder.known(name) or key_of(name) in self.builder.things
        aim = None if is_own else (_AIMS | _NEW_AIMS).get(key_of(name))
        return aim or self._either(name, fields.at(*names))

    def _either(self, name: str, where: Where) -> str:
        """In version 1, which had no things, "Teddy" is someone even if nobody cast him."""
        word = key_of(name)
        is_ours = prop_called(word) and (self.version > 1 or name.islower())
        if not self.builder.known(name) and (word in self.builder.things or is_ours):
            return self._thing(name, where)
        return self.character(name, where)

    def thing(self, fields: Fields, *names: str) -> str | None:
        name = fields.text(*names)
        return self._thing(name, fields.at(*names)) if name else None

    def _thing(self, name: str, where: Where) -> str:
        things = self.builder.things
        if known := things.called(key_of(name)):
            return known[0].key
        thing = thing_called(name, where)
        alike = things.meant(thing.name, thing.colour, definite=False)
        return alike[0] if alike else things.declare(thing)

    def fitting(self, fields: Fields, names: tuple[str, ...], *uses: str) -> str | None:
        """A thing that has one of these `uses`, which are fields of a Prop. A stand-in has any."""
        key = self.thing(fields, *names)
        prop = self.builder.things.prop(key) if key else None
        if prop and not any(getattr(prop, use) for use in uses):
            says = f"{quoted(fields.text(*names))} cannot be used here"
            raise refuse("wrong-thing", says, f"name {_FIXES[uses[0]]}", fields.at(*names))
        return key


_FIXES = {
    "carry": "a thing that can be lifted",
    "is_door": "a door or a gate",
    "top": "a table, a seat or a bed",
}


def setting_of(name: str, where: Where, builder: CartoonBuilder) -> Setting:
    place = builder.place(name, where)
    return place, None if "." in name[-5:] else light_in(name)


def light_of(fields: Fields) -> Light | None:
    word = fields.text("time", "light")
    if word and not light_in(word):
        raise fields.wrong(("time", "light"), '"day", "evening" or "night"')
    return light_in(word) if word else None


def side_of(fields: Fields, *names: str) -> model.Side | None:
    word = fields.text(*names)
    if word is not None and word.lower() not in english.SIDES:
        raise fields.wrong(names, '"left" or "right"')
    return english.SIDES[word.lower()] if word else None
