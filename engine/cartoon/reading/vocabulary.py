"""The English that directions are written in. Verbs are listed in their plain form."""

from __future__ import annotations

from ..model import CutKind, Side


def _table(**phrases: str) -> dict[str, str]:
    return {each: meaning for meaning, text in phrases.items() for each in text.split(", ")}


# A move answers to its name, and to the verbs in its pack.
STAGE_VERBS = _table(
    enter="enter, arrive, appear, return, show up, turn up, come back",
    exit="exit, leave, depart, disappear, vanish, exeunt, go home",
    flee="flee, escape",
    face="face, look, turn, watch, stare, glance, gaze, see, notice, spot",
    does="do, play, perform",
    wait="wait, pause, beat, rest, listen, silence, hold",
)
LOOK_WORDS = _table(
    happy="happy, happily, smile, grin, beam, glad, gladly, excited, excitedly, cheerful, "
    "cheerfully, joyful, joyfully, delighted, pleased, proud, proudly, relieved, brightly, "
    "thrilled, amused, hopeful, warmly, friendly, eager, eagerly",
    sad="sad, sadly, unhappy, unhappily, gloomy, glum, glumly, upset, disappointed, miserable, "
    "sorry, pout, lonely, heartbroken",
    angry="angry, angrily, mad, crossly, furious, furiously, grumpy, grumpily, annoyed, "
    "irritated, frown, scowl, glare, growl, stern, sternly, frustrated, impatient",
    worried="worried, worry, nervous, nervously, anxious, anxiously, unsure, concerned, uneasy",
    suspicious="suspicious, suspiciously, doubtful, doubtfully, sceptical, skeptical, wary, "
    "warily, distrustful, unconvinced, squint",
    disgusted="disgusted, in disgust, with disgust, revolted, repulsed, grossed out, queasy, "
    "grimace",
    scared="scared, afraid, frightened, terrified, fearful, fearfully, horrified, petrified, "
    "panic, panicked, panicking, in fear, in terror, in horror, sweat, sweaty",
    smug="smug, smugly, smirk, cocky, sly, slyly, superior, gloat, self satisfied",
    embarrassed="embarrassed, shy, shyly, bashful, bashfully, ashamed, sheepish, sheepishly, "
    "flustered, mortified, awkward, awkwardly, blush",
    confused="confused, puzzled, baffled, bewildered, perplexed, mystified, quizzical, "
    "quizzically, in confusion",
    crying="crying, bawl, wail, in tears, burst into tears, tearful, tearfully, teary, well up",
    surprised="surprised, shocked, amazed, astonished, startled, stunned, alarmed, in surprise",
    sleepy="sleepy, sleepily, tired, yawn, drowsy, bored, exhausted, weary, sleep, doze, "
    "fall asleep",
    normal="normal, calm, calmly, neutral, relax, serious, seriously, deadpan, calm down",
)
# Words for a look at less than its full strength.
MILD_LOOKS = {
    **dict.fromkeys(("tearful", "tearfully", "teary", "well up"), 0.5),
    **dict.fromkeys(("sweat", "sweaty", "shy", "shyly"), 0.6),
}
STRENGTHS = {
    **dict.fromkeys(("slightly", "faintly", "mildly", "vaguely", "a touch", "a tad"), 0.4),
    **dict.fromkeys(("a bit", "a little", "a little bit", "somewhat", "kind of", "sort of"), 0.5),
    **dict.fromkeys(("rather", "fairly"), 0.75),
    **dict.fromkeys(("very", "really", "extremely", "utterly", "totally", "deeply"), 1.0),
}
SHOTS: dict[str, CutKind] = {
    **dict.fromkeys(("wide", "long", "full", "master", "establishing", "zoom out"), "wide"),
    **dict.fromkeys(("two", "2", "twoshot", "medium", "mid"), "two"),
    **dict.fromkeys(("close", "closeup", "cu", "zoom in"), "close"),
    **dict.fromkeys(("auto", "automatic"), "auto"),
}
SIDES: dict[str, Side] = {"left": "left", "right": "right"}
SHARES = {"left": 0.2, "right": 0.8, "centre": 0.5, "center": 0.5, "middle": 0.5}
SEATS = {
    **dict.fromkeys(("ground", "floor", "grass", "sand", "rug", "carpet"), 0.0),
    **dict.fromkeys(("chair", "bench", "stool", "seat", "sofa", "couch"), 1.0),
    **dict.fromkeys(("ledge", "wall", "edge"), 2.0),
}
SPEEDS = {
    **dict.fromkeys(("slowly", "slow", "gently", "carefully"), 0.7),
    **dict.fromkeys(("quickly", "fast", "quick", "briskly", "wildly", "hurriedly"), 1.4),
}
NUMBERS = {
    word: float(value)
    for value, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
} | {"a": 1.0, "half a": 0.5, "a few": 3.0, "a couple of": 2.0}
# "Rain falls" is about the weather, and not about someone new called Rain.
NOT_PEOPLE = frozenset(
    "rain snow night day dawn dusk darkness thunder lightning wind time music lights light "  # noqa: SIM905
    "curtain curtains leaves waves someone somebody something nobody nothing no".split()
)
EVERYONE_WORDS = frozenset(("everyone", "everybody", "all"))
PRONOUNS = frozenset(("he", "she", "it", "they", "both"))
# Words that add nothing to a direction whose verb is understood.
FILLERS = frozenset(
    "a an the to at on onto in into of from for with toward towards over up down back again too "  # noqa: SIM905
    "also just now very so really quite bit little big own stage screen side around round about "
    "next beside near by closer is are suddenly finally still together both all each other "
    "him them there here along across forward hand hands arm arms head shoulders face voice "
    "offstage off out away one another up-and-down back-and-forth moment".split()
)
BODY_PARTS = frozenset(("hand", "hands", "arm", "arms", "head", "shoulders", "face"))
OWNERS = frozenset(("his", "her", "their", "its"))
# What may stand between a name and its verb or mood.
LEAD_INS = frozenset(
    "is are be start begin keep to then also both all just suddenly finally now still feel get "  # noqa: SIM905
    "become seem very so really quite a bit little".split()
)
_IRREGULAR = {
    "sat": "sit", "stood": "stand", "ran": "run", "went": "go", "came": "come", "got": "get",
    "shook": "shake", "spun": "spin", "thought": "think", "took": "take", "fell": "fall",
    "crept": "creep", "snuck": "sneak", "leapt": "leap", "froze": "freeze", "rose": "rise",
    "fled": "flee", "flew": "fly", "wept": "weep", "hid": "hide", "did": "do", "has": "have",
    "began": "begin", "said": "say", "lying": "lie", "was": "be", "were": "be", "felt": "feel",
    "saw": "see", "hung": "hang", "slept": "sleep", "became": "become", "ate": "eat",
    "drank": "drink", "threw": "throw", "knelt": "kneel", "dug": "dig", "dying": "die",
}  # fmt: skip


def plain_forms(word: str) -> list[str]:
    """What the word may be a form of, itself first: "hopping" gives "hop", among others."""
    forms = [word, _IRREGULAR.get(word, word)]
    for ending in ("s", "es", "ing", "ed"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1:
            forms += [stem, stem + "e"]
            if stem[-1] == stem[-2]:
                forms.append(stem[:-1])
            if stem[-1] == "i":
                forms.append(stem[:-1] + "y")
    return forms
