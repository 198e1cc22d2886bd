"""Colour tags for the H.264 of a Blender that writes none, such as 4.2.

It converts with FFmpeg's default matrix, BT.601. Players take a large untagged video for BT.709,
which shifts every strong colour. The fields are those of the H.264 standard, 7.3.2.1 and E.1.
"""

from __future__ import annotations

import re
import struct

_TAGS = (1, 1, 6)  # primaries and curve of BT.709, as later Blenders write; matrix of BT.601
COLR = struct.pack(">4s3HB", b"nclx", *_TAGS, 0)
# Present, of no special format, with the limited range, and described by the tags.
_SIGNAL_TYPE = "1" + "101" + "0" + "1" + "".join(f"{tag:08b}" for tag in _TAGS)
_HIGH_PROFILE, _OWN_ASPECT = 100, 255


class _Bits:
    def __init__(self, text: str) -> None:
        self._text, self.at = text, 0

    def read(self, count: int = 1) -> int:
        self.at += count
        return int(self._text[self.at - count : self.at], 2)

    def number(self) -> int:
        """Exp-Golomb: as many zeros as digits follow the first 1."""
        return self.read(2 * (self._text.index("1", self.at) - self.at) + 1) - 1

    def skip_numbers(self, count: int) -> None:
        for _ in range(count):
            self.number()


def with_colour_tags(settings: bytes) -> bytes:
    """The contents of an `avcC` box, with the tags in its sequence parameter set."""
    end = 8 + int.from_bytes(settings[6:8], "big")
    bits = "".join(f"{byte:08b}" for byte in settings[8:end].replace(b"\0\0\3", b"\0\0"))
    if (at := _place_of_signal_type(_Bits(bits))) is None:
        return settings
    bits = (bits[:at] + _SIGNAL_TYPE + bits[at + 1 :]).rstrip("0")
    data = bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))
    data = re.sub(rb"\x00\x00(?=[\x00-\x03])", b"\0\0\3", data)  # or it passes for a start code
    return settings[:6] + struct.pack(">H", len(data)) + data + settings[end:]


def _place_of_signal_type(bits: _Bits) -> int | None:
    """None if it is there already, or if the header is not one that Blender's x264 writes."""
    _, profile, _ = bits.read(8), bits.read(8), bits.read(16)
    bits.skip_numbers(4)  # its id, the chroma format and two depths
    if profile != _HIGH_PROFILE or bits.read(2):  # scaling matrices
        return None
    bits.skip_numbers(1)  # log2_max_frame_num
    if (order := bits.number()) == 1:  # pic_order_cnt_type
        return None
    bits.skip_numbers(1 if order else 2)  # up to max_num_ref_frames
    bits.read()  # gaps
    bits.skip_numbers(2)  # the size
    bits.read(1 if bits.read() else 2)  # from frame_mbs_only to direct_8x8_inference
    bits.skip_numbers(4 * bits.read())  # cropping
    if not bits.read():  # vui_parameters_present
        return None
    if bits.read() and bits.read(8) == _OWN_ASPECT:
        bits.read(32)
    if bits.read():  # overscan
        bits.read()
    return None if bits.read() else bits.at - 1
