"""Descriptions in words."""

import colorsys
import random
import time
from pathlib import Path

import pytest

from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.cast.alterations import OPTIONAL, fitted
from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.colours import NAMED, parse_colour
from c4c_blender.engine.cast.describing.colour_words import tones
from c4c_blender.engine.cast.describing.reading import asked_for, read_description
from c4c_blender.engine.cast.describing.vocabulary import inverted, meanings, phrases, table
from c4c_blender.engine.cast.describing.wording import in_words
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.cast.palettes import colours_for
from c4c_blender.engine.cast.wardrobe import SPOTS, garments_for, wardrobe
from c4c_blender.engine.problems import InputError, Where

SKIN, HAIR = tones("skin"), tones("hair")


def read(text, name=""):
    reading = read_description(text, name=name)
    assert reading.warnings == ()
    return reading.description


def cast_of(text):
    return {each.name: each.description for each in read_cartoon(text).cast.values()}


def test_hair_that_is_not_named_stands_out_from_the_skin():
    for text in ("boy, brown skin", "man, dark skin, beard"):
        colours = colours_for(read(text))
        for slot in {"hair", "beard"} & colours.keys():
            assert sum(parse_colour(colours["skin"])) - sum(parse_colour(colours[slot])) > 0.2
    assert colours_for(read("boy, brown skin, ginger hair"))["hair"] == HAIR["ginger"]


def test_each_word_reaches_its_field():
    assert read("woman, dark skin, long black hair") == Description(
        "woman",
        wears=(("hair", "long"),),
        colours=(("hair", HAIR["black"]), ("skin", SKIN["dark"])),
    )
    assert read("tall thin old man in a blue suit and top hat") == Description(
        "grandpa",
        wears=(("hat", "top_hat"), ("top", "suit")),
        colours=(("clothes", NAMED["blue"]),),
        build=-0.6,
        stature=0.6,
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "a girl of seven with pigtails and a yellow dress",
            "girl, 1.22 m, pigtails, yellow dress",
        ),
        ("WOMAN; White Coat & Glasses.", "woman, glasses, white coat"),
        ("blonde", "person, blond hair"),
        ("redhead", "person, red hair"),
        ("red curly hair", "person, curly red hair"),
        ("long, black, curly hair", "person, long curly black hair"),
        ("short, black hair", "person, short, black hair"),
        ("woman with short, black hair", "woman, short black hair"),
        ("short-haired girl", "girl, short hair"),
        ("short bald man", "man, short, bald"),
        ("very short man", "man, stature -1"),
        ("very short hair", "person, buzz cut"),
        ("long red hair in a bun", "person, red bun"),
        ("hair: long, black", "person, long black hair"),
        ("hair red shirt blue", "person, red hair, blue shirt"),
        ("hair: #a33", "person, #aa3333 hair"),
        ("hair=a33", "person, #aa3333 hair"),
        ("long white beard", "person, white long beard"),
        ("grandpa, clean-shaven", "grandpa, no beard, no moustache"),
        ("man without a beard or glasses", "man, no beard, no glasses"),
        ("dark-skinned, blue-eyed boy", "boy, blue eyes, dark skin"),
        ("Black woman", "woman, black skin"),
        ("woman in red", "woman, red clothes"),
        ("a hat in red", "person, red fedora"),
        ("blue suit, white shirt", "person, shirt: white, blue suit"),
        ("mom, gray sweater, sneakers", "woman, grey jumper, trainers"),
        ("lab coat", "person, white coat"),
        ("cowboy, red hat", "man, red cowboy hat, shirt, jeans, boots"),
        ("female doctor", "woman, white coat"),
        ("woman in her 70s", "grandma"),
        ("7-year-old child", "kid, 1.22 m"),
        ("girl, 25", "woman"),
        ("baby girl", "baby"),
        ("old person", "person, grey hair"),
        ("mother bear", "bear"),
        ("the family dog", "dog"),
        ("dog with a black coat", "dog, black fur"),
        ("bird, green scarf", "bird, green clothes"),
        ("dog on its hind legs in a coat", "dog on two legs, coat"),
        ("cat on two feet", "cat on two legs"),
        ("top: jumper, glasses: none", "person, no glasses, jumper"),
        ("tie: blue, suit, scarf", "person, tie: blue, suit, scarf"),
        ("woman, bob", "woman, bob"),
        ("black bob", "person, black bob"),
        ("rose dress", "person, rose dress"),
        ("c4c:char:dog", "dog"),
    ],
)
def test_what_people_type(typed, meant):
    assert in_words(read(typed)) == meant


@pytest.mark.parametrize(
    "text",
    ["1.6 m", "1,6 m", "160cm tall", "1m60", "5 ft 3", "5'3\"", "5′3″", "five foot three", "63 in"],
)
def test_heights(text):
    assert read(f"woman, {text}, glasses").height == pytest.approx(1.6, abs=0.001)


def test_a_small_animal_is_smaller_all_over():
    assert model_of(read("little dog")).height == pytest.approx(0.75 * model_of("dog").height, 0.01)


def test_skin_and_hair_have_colours_of_their_own():
    greys = [sum(parse_colour(code)) for code in SKIN.values()]
    assert greys == sorted(greys, reverse=True) and len(greys) >= 10
    for word in ("dark", "black", "brown", "olive", "white", "fair", "pale", "tanned"):
        hue, saturation, _ = colorsys.rgb_to_hsv(
            *parse_colour(colours_for(read(f"{word} skin"))["skin"])
        )
        assert 0.04 < hue < 0.1 and saturation > 0.1
    assert colours_for(read("green skin"))["skin"] == NAMED["green"]
    assert colours_for(read("white robot"))["skin"] == NAMED["white"]
    colours = colours_for(read("red hair, beard, red hat"))
    assert colours["beard"] == colours["hair"] != colours["hat"] == NAMED["red"]
    cat = colours_for(read("black and white cat"))
    assert (cat["fur"], cat["belly"]) == (NAMED["black"], NAMED["white"])


@pytest.mark.parametrize(
    ("text", "kept", "column", "said"),
    [
        ("woman, glases, red hair", "woman, red hair", 8, "did you mean `glasses`?"),
        ("black leather boots", "person, black boots", 7, "`leather` is not understood"),
        ("woman black cape red hat", "woman, red fedora", 13, "`black cape`"),
        ("man, big nose", "man", 10, "`big nose`"),
        ("skinny jeans", "person, jeans", 1, "only one kind"),
        ("woman, black", "woman", 8, "`black hair`, `black skin`"),
        ("dog, suit, top hat", "dog, top hat", 6, "`on two legs`"),
        ("girl with a dog", "girl", 13, "already a girl"),
        ("bun, ponytail", "person, ponytail", 1, "`ponytail` takes its place"),
        ("red and blue shirt", "person, red shirt", 9, "one colour"),
        ("no shirt", "person", 4, "cannot be taken off"),
        ("man, not tall", "man", 10, "after a `no`"),
        ("man, 180", "man", 6, "`1.6 m`"),
        ("fat monster", "monster", 1, "no legs"),
        ("long-haired cat", "cat", 1, "of one kind"),
    ],
)
def test_what_cannot_be_shown_is_pointed_out_and_the_rest_is_kept(text, kept, column, said):
    reading = read_description(text, Where(3, 1))
    (warning,) = reading.warnings
    assert (in_words(reading.description), warning.where) == (kept, Where(3, column))
    assert said in str(warning) and warning.severity == "warning"


@pytest.mark.parametrize("text", ["monstr", "", " , ", "the"])
def test_an_option_of_which_nothing_is_understood_is_refused(text):
    with pytest.raises(InputError, match="there is no character called"):
        asked_for(text)


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("woman", ["Mum", "MOM", "Mrs Patel", "Ms. Lee", "Aunt Sam", "Mia's Mum"]),
        ("man", ["Mr Jones", "Uncle Bob", "Mr. Fox", "Dad"]),
        ("grandpa", ["Grandpa", "Old Man", "Grandad Joe"]),
        ("baby", ["Baby"]),
        ("dog", ["Dog", "Rex the Dog", "Dog 2"]),
        ("person", ["Bob", "Rose", "Sam", "Lee", "Guy", "Dr. Fox", "Amber Fox", "Mr", "Ginger"]),
    ],
)
def test_a_name_suggests_only_a_body(body, names):
    assert [read("", name) for name in names] == [Description(body)] * len(names)


def test_a_description_overrules_a_name():
    bodies = [read(text, "Mum").body for text in ("cat", "person", "old", "teacher", "bob")]
    assert bodies == ["cat", "person", "grandma", "woman", "woman"]


def test_jabbertoons_templates_are_each_another_character():
    names = "bob ria sunny sam lee rose dog cat fox horse gull bear2 fox2 rabbit2 raccoon2 cat2"
    cast = [read(name) for name in names.split()]
    assert len(set(cast)) == 16 and all(each.upright for each in cast[-5:])


def test_every_word_of_the_packs_means_something():
    for text in (*table("looks").values(), *table("templates").values()):
        read(text)
    assert {*inverted("garments").values(), *table("over")} <= wardrobe().keys()
    assert set(inverted("bodies").values()) <= set(character_names())
    adjectives = phrases("hair adjectives") | phrases("adjectives only with hair")
    for word in adjectives:
        assert dict(read(f"{word} hair").wears).keys() == {"hair"}
    for garment in wardrobe().values():
        for word in (each for each in garment.words if each.replace("-", " ") not in adjectives):
            assert read(f"man, {word}").wears == ((garment.spot, garment.name),)


def test_any_character_reads_back_from_its_words():
    chance = random.Random(1)
    for _ in range(150):
        spots = [spot for spot in SPOTS if garments_for(spot) and chance.random() < 0.4]
        choices = {s: [g.name for g in garments_for(s)] + ["none"] * (s in OPTIONAL) for s in spots}
        wears = tuple((spot, chance.choice(names)) for spot, names in choices.items())
        who = fitted(Description(chance.choice(character_names()), chance.random() < 0.5, wears))
        codes = [*NAMED.values(), *SKIN.values(), *HAIR.values(), "#123456"]
        slots = [slot for slot in load_character(who).colours if chance.random() < 0.5]
        build, stature = (chance.choice([0, 0.6, -0.6, 1, -0.25]) for _ in range(2))
        who = Description(
            *(who.body, who.upright, who.wears, chance.randrange(3)),
            tuple(sorted((slot, chance.choice(codes)) for slot in slots)),
            *(chance.choice([None, 1.25]), build, stature),
        )
        assert read(in_words(who)) == who, in_words(who)


@pytest.mark.parametrize(
    ("text", "height"),
    [("man 5 ft 4.5", 1.638), ("man aged 1,6 m", 1.6), ("man palette 1.6 m", 1.6)],
)
def test_a_number_is_not_cut_at_its_decimal_mark(text, height):
    assert read_description(text).description.height == height


def test_an_age_may_have_a_fraction():
    assert read("girl aged 4").height < read("girl aged 4.5").height < read("girl aged 5").height


@pytest.mark.parametrize("name", character_names())
def test_a_garment_that_is_painted_like_skin_takes_fur_or_feathers_too(name):
    body = load_character(fitted(Description(name, wears=(("beard", "stubble"),))))
    assert all(paint.slot in ("", *body.colours) for paint in body.paints.values())


def test_any_jumble_of_words_gives_a_character_that_can_be_dressed():
    chance = random.Random(2)
    words = [word for word, means in meanings().items() if not means.size]
    glue = [*",:#-7", "and", "with", "in", "no", "or", "xyzzy", "hair", "tall", "short", "1,6 m"]
    for _ in range(400):
        text = " ".join(chance.choice(chance.choice([words, glue])) for _ in range(8))
        if "baby" not in text:  # a young animal is measured, which takes long
            assert colours_for(read_description(text).description), text


@pytest.mark.parametrize("word", ["red ", "xq ", "long, ", "1", "tall "])
def test_the_longest_description_is_read_quickly(word):
    read("man")
    start = time.process_time()
    assert len(read_description(word * (2000 // len(word))).warnings) <= 20
    assert time.process_time() - start < 1.5


def test_a_script_describes_its_cast_and_places_each_warning():
    text = "Cast: Mum (dark skin, 1,6 m), Grandpa (grey hair, glases, beard)\nMum: Hi\nBaby: Goo"
    mum, grandpa, baby = cast_of(text).values()
    assert (mum, baby.body) == (read("woman, dark skin, 1.6 m"), "baby")
    assert grandpa == read("grandpa, grey hair, beard")
    assert [each.where for each in read_cartoon(text).warnings] == [Where(1, 51), Where(3, 1)]


def test_two_of_a_kind_differ_and_keep_what_was_described():
    one, other = map(
        colours_for, cast_of("Cast: A (boy, red hair), B (boy, red hair)\nA: Hi").values()
    )
    assert one["hair"] == other["hair"] and one["clothes"] != other["clothes"]


@pytest.mark.parametrize(
    ("cast", "called"),
    [
        ("Bo (boy), Ada (girl)", "girl"),
        ("Bo (man), Ada (kid)", "girl"),
        ("Bo (man), Ada (girl)", "child"),
        ("Bo (cat), Ada (dog on two legs)", "puppy"),
        ("Bo (man), Ada (grandma)", "lady"),
    ],
)
def test_a_direction_may_call_someone_by_their_kind(cast, called):
    cartoon = read_cartoon(f"Cast: {cast}\n[The {called} hops]")
    assert ([each.who for each in cartoon.scenes[0].body], cartoon.warnings) == (["ada"], ())


def test_a_json_cartoon_takes_the_same_words():
    cartoon = read_cartoon("""{"cast": {
        "mum": "dark skin, bun",
        "b": {"look": {"template": "bob"}, "colours": {"skin": "very dark"}},
        "c": {"name": "Grandpa"}, "d": {"look": {"template": "girl, glases", "height": 1.1}}},
        "scripts": [{"body": [{"op": "say", "who": "mum", "text": "Hi"}]}]}""")
    assert [each.description for each in cartoon.cast.values()] == [
        read("woman, dark skin, bun"),
        read("bob, very dark skin"),
        Description("grandpa"),
        Description("girl", height=1.1),
    ]
    assert [str(each.where) for each in cartoon.warnings] == ["cast.d.look.template"]


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("Jo (tall man)", "tall man"),
        ("Mr Jones (beard)", "man, beard"),
        ("Dog (brown)", "brown dog"),
    ],
)
def test_an_option_takes_a_name_before_its_description(text, same):
    assert asked_for(text) == asked_for(same)
    assert asked_for("womn (tall)").warnings


@pytest.mark.parametrize(
    ("script", "enters"),
    [
        ("[Mum (woman, dark skin, long black hair)]", False),
        ("[Mum (a woman with dark skin and long black hair) enters]", True),
        ("Cast: [Mum (dark skin, long black hair)]", False),
    ],
)
def test_a_script_may_describe_someone_in_square_brackets(script, enters):
    cartoon = read_cartoon(script + "\nMum: Hi.", "s.txt", Path())
    assert cartoon.warnings == () and list(cartoon.cast) == ["mum"]
    assert cartoon.cast["mum"].description == read("woman, dark skin, long black hair")
    assert len(cartoon.scenes[0].body) == 1 + enters


@pytest.mark.parametrize("aside", ["happy", "to the dog", "pets the dog", "with the dog", "sits"])
def test_an_aside_in_a_direction_is_no_description(aside):
    cartoon = read_cartoon(f"[Mia ({aside}) waves]\nMia: Hi.", "s.txt", Path())
    assert cartoon.cast["mia"].description == Description()
