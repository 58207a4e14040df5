"""Chooses colours that can be read on a layout's background, however dark that is.

A theme's own text colour may not be: many templates darken the background, and then colour only
their placeholders to suit it.
"""

import colorsys
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from lxml import etree
from PIL import Image, ImageColor
from pptx.opc.constants import RELATIONSHIP_TYPE

from xlcluster.arrays import Floats

BLACK, WHITE = "000000", "FFFFFF"
TEXT_CONTRAST, BAR_CONTRAST = 4.5, 2  # the first is what WCAG asks for
BACKDROP_AREA = 0.5  # of the slide; a smaller shape is only a band or a logo
ACCENTS = [f"accent{number}" for number in range(1, 7)]
FULL = 100_000  # 100%, in a theme's XML
_COLOURS = ("{*}srgbClr", "{*}sysClr", "{*}schemeClr", "{*}prstClr")
_FILLS = "p:blipFill | p:spPr/a:blipFill | p:spPr/a:solidFill | p:spPr/a:gradFill"
_THEME_FILL = "p:style/a:fillRef[@idx != 0][not(../../p:spPr/a:noFill)]"


class Inks(NamedTuple):
    """Each is the name of one of the theme's colours, or else "RRGGBB"."""

    text: str
    heading: str
    panel: str  # behind a table, to hide any pattern in the background
    accents: list[str]


def inks_for(layout: Any, slide_area: int) -> Inks:
    scheme = _Scheme(layout)
    background = np.ones(3)
    for fill, part in _backdrops(layout, slide_area):
        *colour, opacity = scheme.average(fill, part)
        background += opacity * (colour - background)

    def contrast(name: str) -> float:
        return _contrast(scheme.rgb(name), background)

    def readable(*names: str) -> str:
        suitable = (name for name in names if contrast(name) >= TEXT_CONTRAST)
        return next(suitable, max(BLACK, WHITE, key=contrast))

    text = readable("tx1", "bg1")
    suits_theme = _contrast(scheme.rgb(text), scheme.rgb("bg1")) >= TEXT_CONTRAST
    return Inks(
        text=text,
        heading=readable("tx2", text),
        panel="bg1" if suits_theme else bytes(round(255 * part) for part in background).hex(),
        accents=[*(name for name in ACCENTS if contrast(name) >= BAR_CONTRAST), text],
    )


def _backdrops(layout: Any, slide_area: int) -> Iterator[tuple[Any, Any]]:
    """From the back: the fill of all that lies behind a slide's content, and the part it is in."""
    master = layout.slide_master
    owner = layout if layout.element.xpath("p:cSld/p:bg") else master
    for fill in owner.element.xpath("p:cSld/p:bg"):
        yield fill, owner.part
    hides_master = layout.element.get("showMasterSp") in ("0", "false")
    for owner in [layout] if hides_master else [master, layout]:
        for shape in owner.shapes:
            area = (shape.width or 0) * (shape.height or 0)
            if not shape.is_placeholder and area >= BACKDROP_AREA * slide_area:
                for fill in (shape.element.xpath(_FILLS) or shape.element.xpath(_THEME_FILL))[:1]:
                    yield fill, owner.part


class _Scheme:
    """The theme's colours as one layout names them. Red, green and blue run from 0 to 1."""

    def __init__(self, layout: Any) -> None:
        master = layout.slide_master
        theme = etree.fromstring(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        slots = theme.iterfind("{*}themeElements/{*}clrScheme/*")
        self._slots = {etree.QName(slot).localname: slot[0] for slot in slots if len(slot)}
        mappings = layout.element.xpath(".//a:overrideClrMapping")
        self._aliases = (mappings + master.element.xpath("p:clrMap"))[0].attrib

    def rgb(self, name: str) -> Floats:
        """Of a theme's colour, "RRGGBB" or a name such as black. An unknown one counts as grey."""
        slot = self._slots.get(self._aliases.get(name, name))
        if slot is not None:
            name = _name_of(slot)
        try:
            rgb = ImageColor.getrgb(name if name in ImageColor.colormap else f"#{name}")
        except ValueError:
            rgb = ImageColor.getrgb("grey")
        return np.divide(rgb[:3], 255, dtype=float)

    def average(self, fill: Any, part: Any) -> Floats:
        """The colour and the opacity of a plain fill, a gradient or a picture."""
        if colours := list(fill.iter(*_COLOURS)):  # a recoloured picture has these too
            return np.asarray(np.mean(list(map(self._adjusted, colours)), axis=0))
        for link in fill.xpath(".//*[local-name()='blip']/@*[local-name()='embed']"):
            with suppress(OSError), Image.open(BytesIO(part.related_part(link).blob)) as picture:
                pixel = picture.convert("RGBA").resize((1, 1), Image.Resampling.BOX)
                rgba: Floats = np.asarray(pixel, float).ravel() / 255
                rgba[3] *= _share(fill, "alphaModFix", 1)
                return rgba
        return np.zeros(4)  # what cannot be seen into changes nothing

    def _adjusted(self, colour: Any) -> list[float]:
        """A colour may be made darker, lighter or transparent, as in "Accent 1, Darker 50%"."""
        hue, lightness, saturation = colorsys.rgb_to_hls(*self.rgb(_name_of(colour)))
        lightness = lightness * _share(colour, "lumMod", 1) + _share(colour, "lumOff", 0)
        lightness *= _share(colour, "shade", 1)
        lightness = 1 - (1 - min(lightness, 1)) * _share(colour, "tint", 1)
        return [*colorsys.hls_to_rgb(hue, lightness, saturation), _share(colour, "alpha", 1)]


def _name_of(colour: Any) -> str:
    return str(colour.get("lastClr") or colour.get("val"))


def _share(element: Any, tag: str, default: float) -> float:
    setting = element.find(f".//{{*}}{tag}")
    amount = "" if setting is None else setting.get("val") or setting.get("amt") or ""
    return int(amount) / FULL if amount.isdigit() else default


def _contrast(one: Floats, other: Floats) -> float:
    """WCAG's ratio, with the usual approximation of sRGB's curve."""
    darker, lighter = sorted(np.array([one, other]) ** 2.2 @ [0.2126, 0.7152, 0.0722])
    return float((lighter + 0.05) / (darker + 0.05))
