"""Directions about things, contact, seats and the camera, and those that only seem to be."""

import pytest
from readings import doubts, story, told

from c4c_blender.engine import limits
from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading import vocabulary
from c4c_blender.engine.cartoon.reading.directions import verbs
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.problems import InputError

CAST = "Cast: Una (woman), Vic (man), Pip (dog)\n"


def directed(*directions):
    """After a line, so that nothing is taken as how the scene opens."""
    lines = "".join(f"[{each}]\n" for each in directions)
    cartoon = read_cartoon(f"{CAST}Narrator: Now.\n{lines}")
    return told(cartoon.scenes[0].body[1:]), cartoon


MEANINGS = """
Una hits Vic = does una punch vic
Una looks at Vic, then at Pip = face una vic; face una pip
Una steals a glance at Vic = face una vic
Una enters, a letter in her hand = handle una hold #letter; enter una walk
Una throws the letter on the floor = handle una drop #letter
Una puts her hand on Vic's shoulder = touch una pat vic
Una throws her arms around Vic = touch una hug vic
Una pulls up a chair = does una take_seat* #chair
Una has lunch = handle una eat #lunch
Una follows Vic out = exit una walk
Una sits across from Vic = go una vic before walk; does una take_seat
Pip lies at Vic's feet = go pip vic walk; does pip lie_down
Vic leaves. Una runs after him = exit vic walk; exit una run
Una waves at Vic. They shake = does una wave_hello vic; touch una shake_hands vic
Una and Vic walk in holding hands = enter una walk | enter vic walk; touch una hold_hands vic
Una kicks the ball = does una kick #ball
Una claps her hands = does una clap
Una waves with her left hand = does una wave_hello mirror
Una waves a flag = handle una hold #flag; does una wave_hello
Una points down = does una point @down
Una points at the sky = does una point @up
Una points at the cake = does una point #cake
Una turns her back on Vic = face una vic away
Una takes a step back = go una away walk_back
Una smiles back = mood una happy
Una stops crying = mood una normal
Una takes a deep breath = does una breathe
Una takes a bow = does una bow
Una throws up her hands = does una shrug
Una holds her breath = does una still
Una gives Vic a sheepish look = mood una embarrassed; face una vic
Una gives the camera a thumbs up = does una thumbs_up @camera
Una eats = does una eat
Una throws = does una throw
Una holds a cup and a plate = handle una hold #cup; handle una hold #plate
Una picks the cup up = handle una pick_up #cup
Una takes a book from the desk = lay #book #desk; handle una pick_up #book
Una leaves the cup on the table = handle una put_down #cup #table
Una drops her keys = handle una drop #keys
Una hands Vic a cup of tea = handle una give #cup vic
Una snatches the map from Vic = handle una take #map vic
Una throws Pip the ball = handle una throw #ball pip
Una tosses the ball to the left = handle una throw #ball left
Una takes a big bite of the apple = handle una eat #apple
Una sips her coffee for 3 seconds = handle una drink #coffee seconds=3
Una carries the box to the table = handle una hold #box; go una #table walk
Una runs in with a kite = handle una hold #kite; enter una run
Una enters, carrying a big, red bag = handle una hold #bag; enter una walk
Holding a pen, Una walks to Vic = handle una hold #pen; go una vic walk
Una bends down to pick up the coin = handle una pick_up #coin
Una and Vic hug = touch una hug vic
Una gives Vic a high five = touch una high_five vic
Una shakes Vic's hand = touch una shake_hands vic
Una pats Pip on the head = touch una pat pip
Una hugs Vic and Pip = touch una hug vic; touch una hug pip
Una takes his hand, then lets go = touch una hold_hands vic; touch una let_go
Una walks to Pip and strokes him = go una pip walk; touch una pat pip
Una sits on the sofa = does una take_seat* #sofa
Una sits on the edge of the bed = does una take_seat* #bed
Una sits at the table = does una take_seat* #table
Una sits on a wall = does una take_seat**
Una is seated on a stool = does una take_seat* #stool already
Una is asleep = does una sleep already
Una goes to bed and falls asleep = does una lie_down #bed; does una sleep #bed
Una falls asleep = does una doze
Una stands behind the sofa = go una #sofa behind walk
Una comes through the door = enter una walk #door
Pip carries a stick in his mouth = handle pip hold #stick
Una looks left and right = face una left; face una right
Una gets a book = handle una pick_up #book
Una sinks into the armchair = does una take_seat* #armchair
Una opens the door = swing una #door
Una opens the door and comes in = enter una walk #door
Una walks out, slamming the door = exit una walk #door
The door opens and Vic enters = enter vic walk #door
Una enters, followed by Pip = enter una walk | enter pip walk
Una leaves with Vic = exit una walk | exit vic walk
Una goes into the kitchen = exit una walk
Una skips off = does una hop; exit una walk
Everyone but Una and Vic cheers = does but=una+vic @everyone cheer
There is a ball on the floor next to Pip = lay #ball pip
On the table is a book = lay #book #table
A pie and two cups are on the desk = lay #pie #desk; lay #cup #desk; lay #cup 2 #desk
CLOSE UP on Pip = cut close pip
ANGLE ON the cake = cut close #cake
close-up of Una's face = cut close una
slowly push in on Vic = cameramove push_in vic speed=0.7
the camera pulls back over 3 seconds = cameramove pull_out seconds=3
pan left = cameramove pan left
pan from Una to Vic = cameramove pan vic
follow Pip = cameramove follow pip
the screen shakes = cameramove shake
Una waves as the camera pulls back = does una wave_hello | cameramove pull_out
fade to white = transition fade_out #ffffff
a long pause = wait seconds=2
wait 2 = wait seconds=2
wait 1,5 seconds = wait seconds=1.5
wait 1,500 seconds = wait seconds=1500
"""


@pytest.mark.parametrize("row", MEANINGS.strip().splitlines())
def test_a_direction_is_acted_as_it_is_meant(row):
    direction, _, meaning = row.partition(" = ")
    acted, cartoon = directed(direction)
    assert (acted, doubts(cartoon), len(cartoon.cast)) == (meaning, [], 3)
    named = {key for block in model.walk(cartoon.scenes[0].body) for key in model.keys_in(block)}
    assert set(cartoon.things) == {key for key in named if key.startswith(model.THING)}


MISFITS = """
Una crosses her legs
Una runs a bath
Una runs out of ideas
Una hits the road
Una throws a party
Una drops the subject
Una takes a photo of Vic
Una takes the hint
Una gives Vic the cold shoulder
Una puts her hat on
Una eats the ball
Una picks up the sofa
Una picks up Pip
Una sits on the elephant
Una stands on the chair
Una walks to the volcano
Una opens the present
Una is hugged by Vic
Una almost falls
Una tries to sit
Una puts it down
Leo juggles
Everyone hugs
Steam rises
The ball rolls away
There is a knock at the door
The door opens
"""


@pytest.mark.parametrize("direction", MISFITS.strip().splitlines())
def test_a_verb_that_does_not_fit_its_object_is_not_acted(direction):
    acted, cartoon = directed(direction)
    assert (acted, doubts(cartoon)) == ("", [("unknown-direction", 3)])
    assert not cartoon.things and len(cartoon.cast) == 3


@pytest.mark.parametrize(
    "manner", ["quietly", "cont'd", "to herself", "whispering", "drops her voice", "not looking up"]
)
def test_a_manner_changes_nothing_and_is_no_doubt(manner):
    cartoon = read_cartoon(f"{CAST}Una: ({manner}) Hello")
    assert (story(cartoon), doubts(cartoon)) == ("say una Hello", [])


def test_an_adverb_among_the_words_is_still_spoken():
    assert story(read_cartoon("Una: I am (mostly) fine")) == "say una I am (mostly) fine"


def test_things_are_told_apart_by_colour_and_by_owner():
    acted, cartoon = directed(
        "Una holds a red ball",
        "Vic holds a blue ball",
        "Una throws the red ball to Vic",
        "He drops it",
        "Una and Vic each hold a cup",
        "Vic puts his cup down",
        "Una drinks",
    )
    assert acted.split("; ")[2:] == [
        "handle una throw #ball vic",
        "handle vic drop #ball",
        "handle una hold #cup | handle vic hold #cup 2",
        "handle vic put_down #cup 2",
        "handle una drink #cup",
    ]
    red, blue = (cartoon.things[model.THING + key] for key in ("ball", "ball 2"))
    assert (red.name, blue.name) == ("ball", "ball") and not cartoon.warnings
    assert int(red.colour[1:3], 16) > 200 > 100 > int(blue.colour[1:3], 16)


def test_it_is_the_last_thing_that_could_be_meant():
    acted, _ = directed(
        "Una picks up a present",
        "Vic enters with a newspaper",
        "Una hands it over",
        "Vic puts the gift on the table and looks at it",
    )
    assert acted.endswith(
        "give #present vic; handle vic put_down #present #table; face vic #present"
    )


def test_what_is_on_a_plate_is_on_its_table():
    acted, cartoon = directed("A plate is on the desk", "Una takes a cookie from the plate")
    assert acted == "lay #plate #desk; lay #cookie #desk; handle una pick_up #cookie"
    assert not cartoon.warnings


def test_whoever_sits_next_to_a_sitter_shares_the_sofa():
    acted, _ = directed("Una sits on the sofa", "Vic sits next to her")
    assert acted == "does una take_seat* #sofa; does vic take_seat* #sofa"


def test_an_unknown_thing_is_a_stand_in_with_one_warning():
    acted, cartoon = directed("Una holds a shiny brass sextant", "Una gives the sextant to Vic")
    assert acted == "handle una hold #brass sextant; handle una give #brass sextant vic"
    assert [(it.name, it.model) for it in cartoon.things.values()] == [("brass sextant", "")]
    assert doubts(cartoon) == [("unknown-prop", 3)]


def test_an_opening_says_where_people_are_and_later_words_walk_them_there():
    text = "[Una waves. Vic is next to Pip]\nUna: Hi\n[Vic stands next to Una]"
    expected = "put vic pip; does una wave_hello; say una Hi; go vic una walk"
    assert story(read_cartoon(CAST + text)) == expected


def test_someone_with_no_name_joins_the_cast():
    cartoon = read_cartoon("Una: Hi\n[A cat walks in]\n[Una pets the cat]")
    assert story(cartoon).endswith("enter cat walk; touch una pat cat")
    assert cartoon.cast["cat"].template == "cat"


def test_things_stop_at_their_limit():
    with pytest.raises(InputError, match="one thing too many"):
        directed(*["Una holds another cup"] * (limits.MAX_THINGS + 1))


def test_every_verb_that_the_words_refer_to_is_a_verb():
    taking = {
        verb for table in (verbs.OBJECTS, verbs.BODY_PARTS) for it in table.values() for verb in it
    }
    lists = ("plainly meant", "ways of going", "backing", "sleeping", "only with our props")
    listed = {verb for name in lists for verb in vocabulary.listed(name)}
    assert (taking | listed) - verbs.all_verbs() - {""} == set()
    assert [plain for plain in verbs.IDIOMS.values() if not verbs.is_verb(plain.split())] == []
