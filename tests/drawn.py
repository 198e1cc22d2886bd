"""What the panels say. With no window, a layout is checked against its RNA."""

import gc
import time
from functools import cache, partial

import bpy
from sidebar import settle

from c4c_blender.ui import registry

LAYOUT = bpy.types.UILayout.bl_rna
DRAWN = [each for each in registry.CLASSES if issubclass(each, bpy.types.Panel | bpy.types.Menu)]

# Read once, as Blender searches these lists from the start on every lookup.
PROPERTIES = set(LAYOUT.properties.keys())
PARAMETERS = {it.identifier: it.parameters.keys() for it in LAYOUT.functions}


@cache
def icons_of(function):
    return set(LAYOUT.functions[function].parameters["icon"].enum_items.keys())


@cache
def arguments_of(operator):
    return set(getattr(bpy.ops.c4c, operator.removeprefix("c4c.")).get_rna_type().properties.keys())


class Layout:
    """Takes only the calls, arguments, icons, operators and properties that Blender would."""

    def __init__(self, words):
        self.__dict__["words"] = words

    def __setattr__(self, name, value):
        assert name in PROPERTIES

    def __getattr__(self, name):
        return partial(self._call, name)

    def _call(self, function, *values, **named):
        given = dict(zip(PARAMETERS[function], values, strict=False)) | named
        for name, value in given.items():
            assert name in PARAMETERS[function]
            assert name != "icon" or value in icons_of(function)
        self.words.append(given.get("text", ""))
        if function == "operator":
            return Arguments(given["operator"])
        if function == "operator_menu_enum":
            setattr(Arguments(values[0]), values[1], "")
        if function in ("prop", "prop_enum"):
            self.words.append(given["data"].bl_rna.properties[given["property"]].name)
            self.words.append(str(getattr(given["data"], given["property"])))
        if function in ("menu", "popover"):
            assert hasattr(bpy.types, values[0])
        if function == "template_list":
            for index, item in enumerate(getattr(values[2], values[3])):
                rows = getattr(bpy.types, values[0])
                rows.draw_item(rows, bpy.context, self, None, item, 0, None, "", index)
        return (self, self) if function == "panel" else self


class Arguments:
    def __init__(self, operator):
        self.__dict__["known"] = arguments_of(operator)

    def __setattr__(self, name, value):
        assert name in self.known


def draw_all():
    words = []
    for drawn in DRAWN:
        if getattr(drawn, "bl_space_type", "") == "TEXT_EDITOR":
            continue
        if not hasattr(drawn, "poll") or drawn.poll(bpy.context):
            ours = [vars(base) for base in reversed(drawn.__mro__) if "c4c" in base.__module__]
            members = {k: v for each in ours for k, v in each.items() if k[:2] not in ("__", "bl")}
            panel = type("Drawn", (), {**members, "layout": Layout(words)})()
            for name in {"draw", "draw_header", "draw_header_preset"} & members.keys():
                getattr(panel, name)(bpy.context)
    return " ".join(filter(None, words))


def seconds_to_draw():
    gc.collect()  # or what earlier tests left may be swept on this clock
    start = time.process_time()
    draw_all()
    return time.process_time() - start


def sidebar():
    """What the panels say once they have all that they asked for."""
    for _ in range(7):
        draw_all()
        settle()
    return draw_all()
