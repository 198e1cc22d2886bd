"""What is true of the shared rigs and of Rigify's, read off the files and not from the matcher."""

from filmed import Truth

_SEATED_PERSON = (0.03, 0.11)
SHARED = {
    "kaykit_knight": Truth(
        2,
        r"upperleg\.[lr]",
        hands=r".*Sword.*|(hand|wrist)\.[lr]",
        solids="head|Knight_Helmet|chest|spine|hips",
    ),
    "kenney_soldier/soldier": Truth(2, "leg-.*"),
    "khronos_fox": Truth(4, r"b_(Left|Right)Leg01_\d+"),
    "m2m_dog": Truth(4, "Back_Leg_Upper_[LR]"),
    "m2m_eagle": Truth(2, "UpperLeg_[LR]", wings="wing.*"),
    "m2m_human_male": Truth(2, "thigh_[lr]", sit=_SEATED_PERSON),
    "m2m_shark": Truth(0, travel="swim"),
    "m2m_snake": Truth(0, travel="slither"),
    "m2m_spider": Truth(8, "leg_d_1_[lr]"),
    "mannequiny": Truth(2, r"thigh\.[lr]", sit=_SEATED_PERSON),
    "quaternius_husky": Truth(4, r"BackLeg\.[LR]", sit=(0, 0.25)),
    "quaternius_mech": Truth(2, r"UpperLeg\.[LR]"),
    "quaternius_raptor": Truth(2, r"BackUpLeg\.[LR]"),
    "quaternius_triceratops": Truth(4, r"BackUpLeg\.[LR]", stands_in="Idle"),
    "raylib_greenman": Truth(2, "leg_[LR]"),
    "robot_expressive": Truth(2, r"UpperLeg\.[LR]", stands_in="Idle"),
}

_THIGHS, _SPINE = r"DEF-thigh\.[LR]", r"DEF-spine.*"
_BIRD = r"DEF-(head|spine\.00[4-6])"  # the bones of the spine before these are its tail
RIGIFY = {
    "basic_human": Truth(2, _THIGHS, sit=_SEATED_PERSON, solids=_SPINE, squashes=True),
    "bird": Truth(2, _THIGHS, wings="DEF-(Wing|w_feather).*", solids=_BIRD, squashes=True),
    "horse": Truth(4, _THIGHS, solids=_SPINE, squashes=True),
    "shark": Truth(0, travel="swim"),
}
